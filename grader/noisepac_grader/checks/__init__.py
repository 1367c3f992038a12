"""What an exercise's checks.py imports, besides `Trial` from noisepac_grader.judging.trial."""

from noisepac_grader.checks.definition import CERTAIN, check, grid

__all__ = ["CERTAIN", "check", "grid"]
