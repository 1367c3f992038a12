"""Runs a student's Program. This is worker code: it stays light and knows nothing of the checks."""

from noisepac_grader.loading.loader import Loaded, load
from noisepac_grader.loading.tracebacks import student_traceback

__all__ = ["Loaded", "load", "student_traceback"]
