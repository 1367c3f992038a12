"""The class list: the download, the gradebook and the overrides, joined."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from noisepac_grader.batch.overrides import Override, Overrides
from noisepac_grader.errors import BadInput
from noisepac_grader.lms.downloads.model import Attempt, Download, HandIn
from noisepac_grader.lms.gradebooks.matching import Matcher
from noisepac_grader.lms.gradebooks.model import Gradebook, Row
from noisepac_grader.lms.people import Person, id_key
from noisepac_grader.lms.times import parse_time

_HOW_TO_MATCH = "give the right one as gradebook_id in the overrides"


@dataclass(eq=False)
class Student:
    person: Person
    hand_in: HandIn | None = None
    row: Row | None = None
    unmatched: str = ""  # why the submission has no gradebook row
    override: Override = field(default_factory=Override)
    attempt: Attempt | None = None  # the one that counts, unless nobody can tell which that is

    @property
    def name(self) -> str:
        return (self.row and self.row.person.name) or self.person.name

    @property
    def handed_in(self) -> datetime | None:
        in_download = self.attempt.time if self.attempt else None
        return self.override.submitted or in_download or parse_time(self.row.submitted if self.row else "")


def build_roll(download: Download, gradebook: Gradebook | None, overrides: Overrides) -> list[Student]:
    students = [Student(person, hand_in) for hand_in in download.hand_ins for person in hand_in.people]
    if gradebook:
        students = _join(students, gradebook, Matcher(gradebook, download.lms), overrides)
    _apply(overrides, students)
    teams = defaultdict(list)
    for student in students:
        if student.hand_in:
            teams[student.hand_in].append(student)
    for hand_in, members in teams.items():
        attempt = _counted_attempt(hand_in, [member.override for member in members])
        for member in members:
            member.attempt = attempt
    return sorted(students, key=lambda student: student.person.id)


def find(students: list[Student], wanted: list[str]) -> Iterator[list[Student]]:
    """For each id, the students who may be meant: by the id in grades.csv, else loosely, else by another."""
    indexes: list[dict[str, list[Student]]] = [defaultdict(list) for _ in range(3)]
    for student in students:
        in_gradebook = (student.row.person.id, *student.row.person.aliases) if student.row else ()
        indexes[0][student.person.id].append(student)
        indexes[1][id_key(student.person.id)].append(student)
        for key in set(map(id_key, (*student.person.aliases, *in_gradebook))):
            indexes[2][key].append(student)
    for text in wanted:
        yield indexes[0].get(text) or indexes[1].get(id_key(text)) or indexes[2].get(id_key(text), [])


def _join(
    submitters: list[Student], gradebook: Gradebook, matcher: Matcher, overrides: Overrides
) -> list[Student]:
    links = {id_key(student): each for student, each in overrides.students.items() if each.gradebook_id}
    students = []
    for student in submitters:
        link = links.get(id_key(student.person.id))
        if not link and (team := matcher.team(student.person)):
            students += [Student(row.person, student.hand_in, row) for row in team]
            continue
        rows = matcher.with_id(link.gradebook_id) if link else matcher.candidates(student.person)
        if len(rows) == 1:
            student.row = rows[0]
        elif link:
            raise BadInput(
                f"{link.place}: {len(rows)} rows of the gradebook have the id {link.gradebook_id!r}"
            )
        else:
            student.unmatched = (
                f"{len(rows) or 'No'} rows of the gradebook fit this submission; {_HOW_TO_MATCH}."
            )
        students.append(student)
    claims = Counter(student.row for student in students if student.row)
    if not claims:
        raise BadInput(
            "no submission matches a row of the gradebook: the download has ids like "
            f"{submitters[0].person.id!r}, the gradebook like {gradebook.rows[0].person.id!r}. "
            "Are both for this assignment?"
        )
    for student in students:
        if student.row and claims[student.row] > 1:
            student.unmatched = (
                f"{claims[student.row]} submissions fit the gradebook's row {student.row.person.id}; "
                "remove all but one from the download."
            )
            student.row = None
    return students + [Student(row.person, row=row) for row in gradebook.rows if row not in claims]


def _apply(overrides: Overrides, students: list[Student]) -> None:
    entries = overrides.students
    for (text, override), found in zip(entries.items(), find(students, list(entries)), strict=True):
        if len(found) != 1:
            raise BadInput(
                f"{override.place}: {len(found) or 'no'} students have the id {text!r}; see grades.csv"
            )
        if found[0].override.place:
            raise BadInput(f"{override.place} and {found[0].override.place} are for one student; merge them")
        found[0].override = override


def _counted_attempt(hand_in: HandIn, overrides: list[Override]) -> Attempt | None:
    """The last one, unless the overrides name another."""
    attempts = hand_in.attempts
    for override in overrides:
        if override.attempt:
            if override.attempt > len(attempts):
                raise BadInput(
                    f"{override.place}: attempt is {override.attempt}, of {len(attempts)} in the download"
                )
            return attempts[override.attempt - 1]
    times = [attempt.time for attempt in attempts]
    return attempts[-1] if len(times) == 1 or (all(times) and times[-1] != times[-2]) else None
