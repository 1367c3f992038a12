"""Runs a student's Program. This is worker code: it stays light and knows nothing of the checks."""
