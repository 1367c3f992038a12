"""Reads what a student hands in. Nothing here runs any of it."""

from noisepac_grader.submission.answers import Missing
from noisepac_grader.submission.files import read_files
from noisepac_grader.submission.submission import Submission, from_files, read_submission, watched_stamp

__all__ = ["Missing", "Submission", "from_files", "read_files", "read_submission", "watched_stamp"]
