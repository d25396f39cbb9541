"""Cohorts, folds, cross-validation, metrics and confounds."""
