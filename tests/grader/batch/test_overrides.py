from datetime import datetime
from pathlib import Path
from types import SimpleNamespace

import pytest

from noisepac_grader.batch.overrides import Overrides, read_overrides, template
from noisepac_grader.course import Course
from noisepac_grader.errors import BadInput
from noisepac_grader.lms.people import Person

COURSE = Course("Noise", (SimpleNamespace(id="noisy-query", points=10),))


def read(tmp_path, text):
    (tmp_path / "overrides.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_overrides(tmp_path / "overrides.csv", COURSE)


def test_format_1():
    overrides = read_overrides(Path(__file__).parent / "samples" / "overrides.csv", COURSE)
    ada, bo, _ = overrides.students.values()
    assert overrides.parts == {"proof": 5} and ada.scores == {"noisy-query": 7.5, "proof": 4.5}
    assert (bo.adjustment, bo.extension_days, bo.submitted) == (-1.5, 2, datetime(2031, 3, 14, 23, 58))
    assert bo.comment == "Right idea, wrong constant."


def test_the_template_changes_nothing(tmp_path):
    assert read(tmp_path, template(COURSE, [Person("=1", "Ada")])) == Overrides()


def test_a_table_saved_in_another_locale_with_a_student_on_two_rows(tmp_path):
    overrides = read(tmp_path, "\ufeffStudent;Noisy Query;Proof / 2,5\r\n'=1;7,5;\r\n;;\r\n'=1;;0\r\n")
    assert overrides.parts == {"Proof": 2.5}
    assert overrides.students["=1"].scores == {"noisy-query": 7.5, "Proof": 0}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("student,noisy-query\na,75\n", "line 2: noisy-query is '75', but must be a number from 0 to 10"),
        ("student,noisy-query\na,nan\n", "must be a number"),
        ("student,noisy-query\na,1\na,2\n", "line 3: 'a' already has another value"),
        ("student,noisy-qeury\na,1\n", "'noisy-qeury' means nothing here"),
        ("student,noisy-query (max 5)\n", "needs another name"),
        ("student,adjustment (max 5)\n", "needs another name"),
        ('student,adjustment\na,"1,000"\n', "without the comma"),
        ("student,attempt\na,1.5\n", "a whole number"),
        ("student,submitted\na,03/04/2031 10:00\n", "one way only"),
        ("noisepac overrides format 2\nstudent\n", "newer noisepac"),
        ("student,comment\na,schön\n".encode("cp1252"), "CSV UTF-8"),
    ],
)
def test_a_doubtful_table_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(BadInput, match=cause):
        read(tmp_path, text)
