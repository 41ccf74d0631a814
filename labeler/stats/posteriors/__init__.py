"""Estimators. Each turns `Counts` into a `Posterior`."""
