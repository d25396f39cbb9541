"""From stored predictions to scores, intervals, baselines and comparisons."""
