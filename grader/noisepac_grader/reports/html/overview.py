"""The staff's page on the whole class, gathered one student at a time."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from noisepac_grader.reports.html.plots import score_plot
from noisepac_grader.reports.html.rendering import render
from noisepac_grader.results import CheckResult, ExerciseResult, Outcome

_MAX_CAUSES = 12
_MAX_NAMES = 30
_NUMBER = re.compile(r"\d[\d.,e+-]*")


@dataclass(frozen=True)
class Entry:
    student: str
    name: str
    link: str  # to their feedback, if they have any
    status: str
    scores: list[float | None]
    total: float | None
    attention: list[str]

    @property
    def label(self) -> str:
        return f"{self.student} ({self.name})" if self.name else self.student


@dataclass
class Cause:
    outcome: str
    example: str
    count: int = 0
    first_students: list[Entry] = field(default_factory=list)


@dataclass
class ExerciseSummary:
    title: str
    maximum: float
    students: int = 0
    marks: float = 0
    promises: dict[str, str] = field(default_factory=dict)
    passes: Counter[str] = field(default_factory=Counter)
    causes: dict[tuple[str, str], Cause] = field(default_factory=dict)
    similar: list[tuple[list[Entry], float]] = field(default_factory=list)

    def add(self, entry: Entry, result: ExerciseResult) -> None:
        self.students += 1
        self.marks += result.score or 0
        met = {}
        for check in result.checks:
            self.promises.setdefault(check.name, check.promise)
            self.passes[check.name] += check.outcome is Outcome.PASSED
            if check.outcome != Outcome.PASSED:
                text = _cause(check)
                met[check.outcome.value, _NUMBER.sub("#", text)] = text
        for key, text in met.items():
            cause = self.causes.setdefault(key, Cause(key[0], text))
            cause.count += 1
            if cause.count <= _MAX_NAMES:
                cause.first_students.append(entry)

    def commonest_causes(self) -> list[Cause]:
        return sorted(self.causes.values(), key=lambda cause: -cause.count)[:_MAX_CAUSES]


def _cause(check: CheckResult) -> str:
    """Words that students with the same mistake share."""
    if check.outcome is Outcome.CRASH and check.traceback.strip():
        return check.traceback.strip().rpartition("\n")[2][:200]
    if check.outcome in (Outcome.MISSING, Outcome.TIMEOUT):
        return ""
    return check.hint or f"Not kept: {check.promise}"


@dataclass
class Overview:
    course: str
    maximum: float
    columns: list[str]
    exercises: dict[str, ExerciseSummary]
    entries: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    moved: list[str] = field(default_factory=list)
    graded_with: set[str] = field(default_factory=set)

    def add(self, entry: Entry, results: Iterable[ExerciseResult] = ()) -> None:
        self.entries.append(entry)
        for result in results:
            self.exercises[result.id].add(entry, result)

    def page(self) -> bytes:
        totals = sorted(entry.total for entry in self.entries if entry.total is not None)
        return b"<!doctype html>\n" + render(
            "overview.html",
            overview=self,
            statuses=Counter(entry.status for entry in self.entries).most_common(),
            flagged=[entry for entry in self.entries if entry.attention],
            mean=sum(totals) / len(totals) if totals else None,
            median=(totals[len(totals) // 2] + totals[(len(totals) - 1) // 2]) / 2 if totals else None,
            plot=score_plot(totals, self.maximum),
        )
