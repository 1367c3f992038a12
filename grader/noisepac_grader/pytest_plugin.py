"""Runs the checks as pytest tests."""
