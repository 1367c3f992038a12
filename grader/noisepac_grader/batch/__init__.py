"""Grading a whole class, and keeping its results between runs."""
