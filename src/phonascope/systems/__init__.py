"""One file a config `classifier`: its settings and the estimator that they build."""
