"""How a trial ends badly."""

from noisepac_grader.results import Outcome


class TrialFailed(BaseException):
    """Not an Exception, so that neither a check nor a supplied learner swallows it by accident."""

    def __init__(
        self, outcome: Outcome, seen: str, hint: str = "", traceback: str = "", ends_check: bool = False
    ) -> None:
        self.outcome, self.seen, self.hint, self.traceback = outcome, seen, hint, traceback
        self.ends_check = ends_check  # more trials would take long and tell nothing new


class LearnerGaveUp(Exception):
    """Raised by a supplied learner; the student's code gets a RuntimeError with the same message."""


class CallbackRaised(Exception):
    """A function that the student passed to a supplied learner raised. It is raised again in their code."""

    def __init__(self, message: str, traceback: str) -> None:
        super().__init__(message)
        self.traceback = traceback
