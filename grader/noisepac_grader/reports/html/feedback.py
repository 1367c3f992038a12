"""One student's page. It is made from a `Sheet` alone, which holds no secret and nobody else's work."""

import hashlib
import shlex
from functools import cache
from pathlib import Path

from msgspec import Struct

from noisepac_grader.reports.html.plots import trial_plot
from noisepac_grader.reports.html.rendering import TEMPLATES, render
from noisepac_grader.results import CheckResult, ExerciseResult

STAMP_START = b"<!doctype html><!-- noisepac feedback "


class Line(Struct):
    title: str
    score: float | None
    maximum: float
    by_hand: bool
    result: ExerciseResult | None


class Sheet(Struct, kw_only=True):
    course: str
    course_file: str  # its name, if replaying a trial needs it
    student: str
    name: str
    status: str
    explanation: str
    lines: list[Line]
    total: float | None
    maximum: float
    days_late: int
    penalty: float
    adjustment: float
    comment: str
    notes: list[str]
    graded_with: list[str]


def stamp(sheet: Sheet) -> bytes:
    """How the sheet's page starts. A page that already starts so need not be made again."""
    return (
        STAMP_START + hashlib.sha256(_design() + repr(sheet).encode()).hexdigest()[:32].encode() + b" -->\n"
    )


def feedback_page(sheet: Sheet) -> bytes:
    course = f" --course {shlex.quote(sheet.course_file)}" if sheet.course_file else ""
    return stamp(sheet) + render(
        "feedback.html", sheet=sheet, course_option=course, trial_plot=trial_plot, cause=_cause
    )


def _cause(check: CheckResult) -> tuple[str, ...]:
    """A failure with the same cause as the one above it is not spelled out again."""
    return check.outcome, check.traceback or check.message, check.hint


@cache
def _design() -> bytes:
    files = sorted([*TEMPLATES.glob("*.*"), *Path(__file__).parent.glob("*.py")])
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).digest()
