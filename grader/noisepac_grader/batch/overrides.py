"""The overrides table: marks given by hand, corrections, comments and extensions."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from noisepac_grader.course import Course
from noisepac_grader.errors import BadInput
from noisepac_grader.lms.people import Person
from noisepac_grader.lms.tables import (
    as_text,
    cell_text,
    format_number,
    label,
    parse_number,
    read_table,
    to_csv,
)
from noisepac_grader.lms.times import parse_time

FORMAT = 1
_SETTINGS = ("adjustment", "extension_days", "comment", "submitted", "attempt", "gradebook_id")
_UNREAD = ("student", "name", "notes")
_PART = re.compile(r"(.+?)[\s_]*(?:\([\s_]*max[\s_]*|/ *)(\d+(?:[.,]\d+)?)[\s_]*\)?", re.IGNORECASE)
_LARGEST = 1e6


@dataclass
class Override:
    place: str = ""
    scores: dict[str, float] = field(default_factory=dict)  # by exercise id or by part
    adjustment: float = 0
    extension_days: float = 0
    comment: str = ""
    submitted: datetime | None = None
    attempt: int | None = None
    gradebook_id: str = ""


@dataclass(frozen=True)
class Overrides:
    parts: dict[str, float] = field(default_factory=dict)  # what is marked by hand, and its points
    students: dict[str, Override] = field(default_factory=dict)


def template(course: Course, people: Iterable[Person]) -> bytes:
    header = ["student", "name", *(exercise.id for exercise in course.exercises), *_SETTINGS[:3]]
    rows = [[f"noisepac overrides format {FORMAT}"], header]
    rows += [[as_text(person.id), as_text(person.name)] for person in people]
    return to_csv(row + [""] * (len(header) - len(row)) for row in rows).encode("utf-8-sig")


def read_overrides(file: Path, course: Course) -> Overrides:
    table = read_table(file, lambda row, _: "student" in map(label, row), "the heading `student`")
    if (version := re.search(r"overrides format (\d{1,9})", table.title)) and int(version[1]) > FORMAT:
        raise BadInput(f"{file} is in the format of a newer noisepac; upgrade to use it")
    points = {exercise.id: exercise.points for exercise in course.exercises}
    meanings = {label(name): name for name in (*points, *_SETTINGS, *_UNREAD)}
    parts: dict[str, float] = {}
    columns = []
    for heading in table.header:
        if label(heading) not in meanings and (part := _PART.fullmatch(heading)):
            name = meanings.setdefault(label(part[1]), part[1])
            if name in (*points, *parts, *_SETTINGS, *_UNREAD, "status", "total", "max"):
                raise BadInput(f"{file}: the column {heading!r} needs another name, as {name!r} is taken")
            parts[name] = float(part[2].replace(",", "."))
            columns.append(name)
        else:
            columns.append(meanings.get(label(heading), ""))

    given: dict[str, dict[str, str]] = {}
    students: dict[str, Override] = {}
    for line, cells in table.rows:
        place, student = f"{file}, line {line}", cell_text(cells[columns.index("student")])
        for heading, column, cell in zip(table.header, columns, map(cell_text, cells), strict=True):
            if not cell or column in _UNREAD:
                continue
            if not column:
                raise BadInput(
                    f"{place}: the column {heading!r} means nothing here. Use a heading such as "
                    f"'proof (max 5)' for a part marked by hand, or {', '.join((*points, *_SETTINGS))}; "
                    "`notes` is for your own remarks"
                )
            if given.setdefault(student, {}).setdefault(column, cell) != cell:
                raise BadInput(f"{place}: {student!r} already has another value for {column}")
            try:
                _set(students.setdefault(student, Override(place)), column, cell, points | parts)
            except ValueError as error:
                raise BadInput(f"{place}: {column} is {cell!r}, but must be {error}") from error
    return Overrides(parts, students)


def _set(override: Override, column: str, cell: str, points: dict[str, float]) -> None:
    match column:
        case "comment":
            override.comment = cell.replace("\r\n", "\n")
        case "gradebook_id":
            override.gradebook_id = cell
        case "adjustment":
            override.adjustment = _number(cell, -_LARGEST, _LARGEST)
        case "extension_days":
            override.extension_days = _number(cell, 0, 1000)
        case "attempt":
            if not (attempt := _number(cell, 1, 1000)).is_integer():
                raise ValueError("a whole number")
            override.attempt = int(attempt)
        case "submitted":
            override.submitted = parse_time(cell)
            if override.submitted is None:
                raise ValueError("a date and time that can be read one way only, such as 2031-03-04 23:58")
        case _:
            override.scores[column] = _number(cell, 0, points[column])


def _number(cell: str, least: float, most: float) -> float:
    number = parse_number(cell)
    if number is None or not least <= number <= most:
        raise ValueError(f"a number from {format_number(least)} to {format_number(most)}")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", cell) and least <= 1000 * number <= most:
        raise ValueError("written without the comma, which may mark thousands or decimals")
    return number
