"""One seed of `noisepac-grade validate`."""

import pytest

from noisepac_grader.checks.seeds import Seeds
from noisepac_grader.course import load_course
from noisepac_grader.grading import Grader
from noisepac_grader.validation.answers import known_answers
from noisepac_grader.validation.verdicts import try_answer

COURSE = load_course()
ANSWERS = [answer for exercise in COURSE.exercises for answer in known_answers(exercise, None)]
# These two make tens of thousands of guesses in a trial, so only `validate` runs them.
SLOW = {("simulate-sq", "chapter"), ("single-sample", "chapter")}


@pytest.fixture(scope="module")
def grader():
    with Grader(COURSE, Seeds.practice()) as grader:
        yield grader


@pytest.mark.parametrize(
    "answer",
    [answer for answer in ANSWERS if (answer.exercise.id, answer.name) not in SLOW],
    ids=lambda answer: f"{answer.exercise.id}-{answer.kind}-{answer.name}",
)
def test_the_checks_tell_right_from_wrong(grader, answer):
    assert try_answer(grader, answer, "tests").problem == ""
