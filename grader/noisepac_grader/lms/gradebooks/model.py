"""A gradebook, whichever LMS it came from."""

from collections.abc import Sequence
from dataclasses import dataclass

from noisepac_grader.lms.people import Person


@dataclass(frozen=True, eq=False)
class Row:
    person: Person
    cells: list[str]
    grade: str  # what the assignment's cell holds now; empty if it awaits a grade
    maximum: float | None = None
    locked: bool = False
    group: str = ""
    submitted: str = ""


@dataclass(frozen=True)
class Gradebook:
    lms: str
    header: list[str]
    rows: list[Row]
    column: int  # of this assignment's grade
    uploaded: Sequence[int]  # the columns that the upload has
    verbatim: Sequence[int]  # those of them that the LMS reads back, which must not change
    decimal_mark: str = "."
    encoding: str = "utf-8"
