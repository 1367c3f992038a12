"""Confined workers, forked from a template. `client` and `gauge` run in the grader, the rest beyond it."""
