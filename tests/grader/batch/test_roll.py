from datetime import datetime

import pytest

from noisepac_grader.batch.overrides import Override, Overrides
from noisepac_grader.batch.roll import build_roll
from noisepac_grader.errors import BadInput
from noisepac_grader.lms.downloads.model import Attempt, Download, HandIn
from noisepac_grader.lms.gradebooks.model import Gradebook, Row
from noisepac_grader.lms.people import Person


def attempt(name, day=None):
    return Attempt(((name, ""),), day and datetime(2031, 3, day), False)


def roll(lms, submitters, rows=None, overrides=None, attempts=None):
    hand_ins = [HandIn((person,), attempts or (attempt(person.id),)) for person in submitters]
    gradebook = rows and Gradebook(lms, [], rows, 0, [], [])
    students = build_roll(Download(lms, None, hand_ins, [], []), gradebook, Overrides({}, overrides or {}))
    return {student.person.id: student for student in students}


def row(student, name="", group="", aliases=()):
    return Row(Person(student, name, aliases), [], "", group=group)


def test_a_moodle_team_goes_to_its_members_and_not_to_the_participant_with_its_number():
    rows = [row("88", "Ada", "Wrens"), row("2", "Bö", "Herons"), row("3", "Cy", "Herons")]
    students = roll("Moodle", [Person("88", "Herons")], rows)
    assert students["2"].hand_in is students["3"].hand_in is not None
    assert students["88"].hand_in is None


def test_namesakes_in_brightspace_are_unmatched_until_linked():
    people = [Person("1", "Ada Example"), Person("2", "Ada Example"), Person("3", "Cy Sample")]
    rows = [row("71", "Ada Example"), row("72", "Ada Example"), row("73", "Sample, Cy")]
    students = roll("Brightspace", people, rows, {"2": Override("line 2", gradebook_id="72")})
    assert [students[each].row for each in "123"] == [None, rows[1], rows[2]]
    assert students["1"].unmatched.startswith("2 rows")


def test_two_submissions_for_one_row_are_both_unmatched():
    students = roll("folder", [Person("ada"), Person("71")], [row("71", aliases=("ada",))])
    assert all(student.unmatched and student.row is None for student in students.values())


def test_the_wrong_gradebook_is_refused():
    with pytest.raises(BadInput, match="ids like '1', the gradebook like '2'"):
        roll("Canvas", [Person("1")], [row("2")])


def test_an_override_finds_its_student_by_any_id_and_must_find_one():
    rows = [row("0071", aliases=("ada@example.org",))]
    for text in ("71", "Ada@example.org"):
        assert roll("folder", [Person("0071")], rows, {text: Override("x", adjustment=1)})[
            "0071"
        ].override.adjustment
    with pytest.raises(BadInput, match="line 2: no students have the id 'cy'"):
        roll("folder", [Person("ada")], overrides={"cy": Override("line 2")})


@pytest.mark.parametrize(
    ("days", "chosen", "expected"),
    [((1, 2), None, 1), ((1, 2), 1, 0), ((None, 2), None, None), ((2, 2), None, None)],
)
def test_the_last_attempt_counts_if_there_is_a_last(days, chosen, expected):
    attempts = tuple(attempt(str(position), day) for position, day in enumerate(days))
    student = roll("Brightspace", [Person("1")], None, {"1": Override("x", attempt=chosen)}, attempts)["1"]
    assert student.attempt == (None if expected is None else attempts[expected])
