"""Recognises each LMS's gradebook export by its header."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from noisepac_grader.errors import BadInput
from noisepac_grader.lms.gradebooks.model import Gradebook, Row
from noisepac_grader.lms.people import Person
from noisepac_grader.lms.tables import Table, cell_text, label, parse_number, read_table

_CANVAS_ITEM = re.compile(r"(.*?) ?\((\d+)\)")
_BLACKBOARD_ITEM = re.compile(r"(.*?) ?(?:\[[^\[\]]*\])? ?\|(\d+)")
_BRIGHTSPACE_ITEM = re.compile(r"(.*?) Points Grade\b.*", re.IGNORECASE)
_MOODLE_ID = re.compile(r"\D+(\d+)")
_MOODLE_MAXIMUM = re.compile(r"\d+[.,]\d\d+")
_ROSTER_IDS = (
    *("id", "studentid", "sid", "studentnumber", "idnumber", "userid", "rosteridentifier", "identifier"),
    *("username", "login", "githubusername", "email", "emailaddress", "studentrepositoryname", "student"),
)
_NAMES = ("name", "fullname", "studentname", "student")

Reader = Callable[[Table, str | None, str], Gradebook]


def read_gradebook(file: Path, column: str | None = None, course_title: str = "") -> Gradebook:
    """`column` names the assignment. It may be left out if there is one only, or one with the title."""
    table = read_table(
        file,
        lambda row, below: _reader(row, below) is not None,
        "a student id (such as id, username or email); use the LMS's own export or add that heading",
    )
    reader = _reader(table.header, table.rows[0][1] if table.rows else []) or _roster
    gradebook = reader(table, column, course_title)
    if not gradebook.rows:
        raise BadInput(f"the gradebook {file} lists no students")
    for student, count in Counter(row.person.id for row in gradebook.rows).items():
        if count > 1:
            raise BadInput(f"the gradebook {file} has {count} rows for the id {student!r}; keep one")
    return gradebook


def _reader(header: list[str], first_row: list[str]) -> Reader | None:
    labels = {label(cell) for cell in header}
    if {"id", "section"} <= labels and (
        labels & {"sisloginid", "finalscore"} or any(map(_CANVAS_ITEM.fullmatch, header))
    ):
        return _canvas
    if "endoflineindicator" in labels or "orgdefinedid" in labels:
        return _brightspace
    if any(map(_BLACKBOARD_ITEM.fullmatch, header)):
        return _blackboard
    if "identifier" in labels and labels & {"maximumgrade", "scale", "lastmodifiedgrade"}:
        return _moodle
    english = labels & {*_ROSTER_IDS, *_NAMES, "firstname", "lastname"} - {"id"}
    if not english and all(header[:5]) and len(header) >= 7 and _looks_like_moodle(first_row):
        return _moodle
    return _roster if labels & {*_ROSTER_IDS} else None


def _looks_like_moodle(row: list[str]) -> bool:
    """A worksheet in another language shows in its rows: 'Participant 5512' first, a maximum later."""
    cells = [cell.strip() for cell in row]
    return (
        len(cells) >= 7
        and bool(re.fullmatch(r"[^\d_@.-]{3,}\d+", cells[0]))
        and any(map(_MOODLE_MAXIMUM.fullmatch, cells[3:-3]))
    )


def _choose(table: Table, items: dict[int, Sequence[str]], wanted: str | None, title: str) -> int:
    """The assignment's column, given the names by which each candidate may be asked for."""
    if wanted is None and len(items) == 1:
        return next(iter(items))
    name = label(title if wanted is None else wanted)
    found = [index for index in items if table.header[index] == wanted] or [
        index for index, names in items.items() if name in map(label, (table.header[index], *names))
    ]
    if len(found) == 1:
        return found[0]
    if not items:
        raise BadInput(f"{table.file} has no assignment column; create it in the LMS and export again")
    problem = "has several assignments" if wanted is None else f"has {len(found)} columns named {wanted!r}"
    choices = ", ".join(repr(table.header[index]) for index in items)
    raise BadInput(f"{table.file} {problem}; give --column with one of: {choices}")


def _items(table: Table, pattern: re.Pattern[str]) -> dict[int, Sequence[str]]:
    return {
        index: found.groups() for index, cell in enumerate(table.header) if (found := pattern.fullmatch(cell))
    }


def _students(table: Table, ids: list[int]) -> list[tuple[Person, list[str]]]:
    """The rows that have an id, each with its person."""
    names = table.columns(*_NAMES)[:1] or table.columns("firstname", "lastname", "surname")
    students = []
    for _, cells in table.rows:
        if known := [text for index in ids if (text := cell_text(cells[index]).removeprefix("#"))]:
            name = " ".join(cell_text(cells[index]) for index in names).strip()
            students.append((Person(known[0], name, tuple(known[1:])), cells))
    return students


def _cell(cells: list[str], column: int | None) -> str:
    return "" if column is None else cell_text(cells[column])


def _decimal_mark(*numbers: str) -> str:
    return "," if any(re.search(r"\d,\d\d?(\d\d+)?\b(?![.,]\d)", number) for number in numbers) else "."


def _canvas(table: Table, wanted: str | None, title: str) -> Gradebook:
    column = _choose(table, _items(table, _CANVAS_ITEM), wanted, title)
    ids = table.columns("id", "sisuserid", "sisloginid", "integrationid")
    # The rows without an id hold the posting policy and the points possible.
    numbers = [parse_number(cells[column]) for _, cells in table.rows if not cells[ids[0]].strip()]
    maximum = next(filter(None, numbers), None)
    rows = [
        Row(person, [*cells, person.name], _cell(cells, column), maximum)
        for person, cells in _students(table, ids)
    ]
    # The import wants one name column first, even if the export had two.
    uploaded = [len(table.header), *ids, *table.columns("rootaccount", "section"), column]
    return Gradebook("Canvas", [*table.header, "Student"], rows, column, uploaded, ids)


def _moodle(table: Table, wanted: str | None, title: str) -> Gradebook:
    if table.column("scale") is not None:
        raise BadInput(f"{table.file}: this assignment is graded on a scale; set its grade type to Point")
    identifier = table.column("identifier") or 0
    students = [
        (found[1], cells)
        for _, cells in table.rows
        if (found := _MOODLE_ID.fullmatch(cells[identifier].strip()))
    ]
    column = table.column("grade")
    if column is None:
        column = _translated_grade_column(table, [cells for _, cells in students], wanted)
    maximum = table.column("maximumgrade") or min(column + 1, len(table.header) - 1)
    name = table.column("fullname") if table.column("grade") is not None else 1
    others = table.columns("idnumber", "username", "emailaddress")
    changeable, group = table.column("gradecanbechanged"), table.column("group")
    submitted = table.column("lastmodifiedsubmission")
    rows = [
        Row(
            Person(number, _cell(cells, name), tuple(filter(None, (_cell(cells, each) for each in others)))),
            cells,
            _cell(cells, column),
            parse_number(cells[maximum]) or None,
            locked=label(_cell(cells, changeable)) in ("no", "false"),
            group=_cell(cells, group),
            submitted=_cell(cells, submitted),
        )
        for number, cells in students
    ]
    if odd := next((row for row in rows if row.maximum is None), None):
        raise BadInput(f"{table.file}: the maximum grade {odd.cells[maximum]!r} is not a positive number")
    # Moodle stores the comment cell of every row it reads, so comments go back exactly as they came.
    everything = range(len(table.header))
    verbatim = [identifier, table.column("feedbackcomments") or everything[-1]]
    mark = _decimal_mark(*(row.cells[maximum] for row in rows))
    return Gradebook("Moodle", table.header, rows, column, everything, verbatim, mark, "utf-8-sig")


def _translated_grade_column(table: Table, rows: list[list[str]], wanted: str | None) -> int:
    """The grade stands just before the maximum, which is the last column with one number in every row."""
    columns = range(2, len(table.header))
    maxima = [
        index for index in columns if all(_MOODLE_MAXIMUM.fullmatch(row[index].strip()) for row in rows)
    ]
    if wanted is None and maxima:
        return maxima[-1] - 1
    return _choose(table, dict.fromkeys(columns, ()), wanted, "")


def _blackboard(table: Table, wanted: str | None, title: str) -> Gradebook:
    items = _items(table, _BLACKBOARD_ITEM)
    totals = ("total", "weightedtotal", "overallgrade")
    column = _choose(
        table, {i: names for i, names in items.items() if label(names[0]) not in totals}, wanted, title
    )
    heading = table.header[column]
    if shown := re.search(r"(Percentage|Letter|Text|Incomplete)\]", heading):
        raise BadInput(f"{table.file}: {heading!r} is shown as {shown[1]}; set its display to Score")
    if not (ids := table.columns("username", "studentid")):
        raise BadInput(f"{table.file} has no column headed Username; export it in English or rename it")
    points = re.search(r"\[\D*(\d[\d.,]*)[^\[\]]*\] ?\|", heading)
    maximum = (points and parse_number(points[1])) or None
    rows = [
        Row(
            person,
            cells,
            re.sub(r"(?i)^(needs (grad|mark)ing|in progress)$", "", _cell(cells, column)),
            maximum,
        )
        for person, cells in _students(table, ids)
    ]
    uploaded = [*sorted(table.columns("lastname", "firstname") + ids), column]
    mark = _decimal_mark(points[1] if points else "", *(row.grade for row in rows))
    return Gradebook("Blackboard", table.header, rows, column, uploaded, [*ids, column], mark, "utf-8-sig")


def _brightspace(table: Table, wanted: str | None, title: str) -> Gradebook:
    column = _choose(table, _items(table, _BRIGHTSPACE_ITEM), wanted, title)
    points = re.search(r"Max ?Points: ?([\d.,]+)", table.header[column], re.IGNORECASE)
    maximum = (points and parse_number(points[1])) or None
    ids = table.columns("orgdefinedid", "username")
    rows = [
        Row(person, [*cells, "#"], _cell(cells, column), maximum)
        for person, cells in _students(table, ids + table.columns("email"))
    ]
    header = [*table.header, "End-of-Line Indicator"]
    mark = _decimal_mark(points[1] if points else "", *(row.grade for row in rows))
    return Gradebook("Brightspace", header, rows, column, [*ids, column, len(table.header)], ids, mark)


def _roster(table: Table, wanted: str | None, title: str) -> Gradebook:
    ids = table.columns(*_ROSTER_IDS)
    found = table.column(label(wanted or "grade"))
    column = len(table.header) if found is None else found
    group = table.column("group", "team", "studentrepositoryname")
    submitted = table.column("submitted", "submissiontimestamp")
    rows = [
        Row(
            person,
            [*cells, ""],
            _cell(cells, found),
            group=_cell(cells, group),
            submitted=_cell(cells, submitted),
        )
        for person, cells in _students(table, ids)
    ]
    identity = sorted({*ids, *table.columns(*_NAMES, "firstname", "lastname", "surname")})
    return Gradebook("roster", [*table.header, wanted or "grade"], rows, column, [*identity, column], [])
