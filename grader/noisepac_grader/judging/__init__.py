"""Runs checks against a worker and reaches verdicts."""
