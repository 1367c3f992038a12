"""What a grading found, as data. Reports render it and batches store it."""

from enum import StrEnum
from typing import Literal

from msgspec import Struct

RESULT_FORMAT = 1

Status = Literal["passed", "failed", "error", "missing"]


class Outcome(StrEnum):
    PASSED = "passed"
    WRONG_ANSWER = "wrong answer"
    WRONG_TYPE = "wrong return type"
    OVER_BUDGET = "budget overdrawn"
    LIBRARY_CALL = "library learner called"
    CRASH = "crashed"
    TIMEOUT = "timed out"
    MISSING = "function missing"
    AMBIGUOUS = "several answers"
    FAULT = "grader fault"

    @property
    def status(self) -> Status:
        return _STATUS.get(self, "failed")

    @property
    def gives_marks(self) -> bool:
        """False where a person must look first: these outcomes are never a zero."""
        return self not in (Outcome.AMBIGUOUS, Outcome.FAULT)


_STATUS: dict[Outcome, Status] = {
    Outcome.PASSED: "passed",
    Outcome.CRASH: "error",
    Outcome.TIMEOUT: "error",
    Outcome.MISSING: "missing",
    Outcome.AMBIGUOUS: "error",
    Outcome.FAULT: "error",
}


class Histogram(Struct, frozen=True):
    """A measure over the trials of one case.

    Bin i is (i * width, (i + 1) * width]. The first also holds 0, and the last everything above it.
    """

    measure: str
    limit_name: str
    limit: float
    width: float
    counts: list[int]
    bins_within_limit: int


class CheckResult(Struct, kw_only=True):
    """Every text here may hold a student's words: escape it wherever it is shown."""

    name: str
    promise: str
    status: Status
    outcome: Outcome
    score: float | None
    max_score: float
    trials: int = 0
    failures: int = 0
    message: str = ""  # what was seen; a passed check has one only if some trial crashed or overdrew
    instance: str = ""  # the smallest failing instance found
    hint: str = ""
    traceback: str = ""
    output: str = ""  # the end of what that trial printed
    histogram: Histogram | None = None
    replay: str | None = None
    notes: list[str] = []


class ExerciseResult(Struct, kw_only=True):
    id: str
    title: str
    score: float | None  # None when some check's outcome gives no marks
    max_score: float
    checks: list[CheckResult]
    notes: list[str] = []  # what was skipped or guessed while loading this exercise's code


class Result(Struct, kw_only=True):
    format: int = RESULT_FORMAT
    score: float | None  # None when some exercise has no score
    max_score: float
    exercises: list[ExerciseResult]
    notes: list[str] = []  # what was skipped or guessed while reading the files
    confinement: str
    versions: dict[str, str]


def total(scores: list[float | None]) -> float | None:
    known = [score for score in scores if score is not None]
    return round(sum(known), 6) if len(known) == len(scores) else None
