import json

import pytest
from tests.grader.batch.classroom import COURSE, HALF, RIGHT

from noisepac_grader.batch import conditions, regrade


@pytest.fixture
def graded(room, monkeypatch):
    """A room after one batch. `room.ran` lists the exercises graded since."""
    room.hand_in({"ada.py": RIGHT, "bo.py": HALF})
    room.batch()
    room.ran, grade = [], regrade.Grader.grade

    def counting(grader, submission, exercises):
        room.ran += [exercise.id for exercise in exercises]
        return grade(grader, submission, exercises)

    monkeypatch.setattr(regrade.Grader, "grade", counting)
    return room


def edit_checks(room, old, new):
    file = room.course.parent / "triple" / "checks.py"
    file.write_text(file.read_text().replace(old, new))


def test_only_what_changed_is_graded_again(graded):
    page = graded.out / "feedback" / "ada.html"
    written = page.stat().st_ino
    assert "moved" not in graded.batch() and graded.ran == []
    graded.hand_in({"bo.py": RIGHT})
    assert "bo: 5 → 10 (triple 0 → 5)" in graded.batch() and graded.ran == ["double", "triple"]
    assert page.stat().st_ino == written
    edit_checks(graded, "3 * x", "30 * x")
    assert "ada: 10 → 5" in graded.batch() and graded.ran[2:] == ["triple"] * 2
    graded.course.write_text(COURSE + "cpu_seconds = 3\n")
    graded.batch()
    assert graded.ran[4:] == ["triple"] * 2
    graded.batch("--regrade", "--only", "double")
    assert graded.ran[6:] == ["double"] * 2


def test_a_new_noisepac_regrades_everyone(graded, monkeypatch):
    monkeypatch.setattr(conditions, "_shared_code", lambda: "other code")
    graded.batch()
    assert len(graded.ran) == 4


def test_a_shorter_command_loses_nothing(graded):
    graded.invoke("batch", graded.download, "--out", graded.out, "--only", "triple")
    assert graded.totals() == {"ada": "10", "bo": "5"}
    graded.batch("--forget", "--only", "triple")
    assert graded.totals() == {"ada": "5", "bo": "0"}
    graded.batch()
    assert graded.totals() == {"ada": "10", "bo": "5"} and graded.ran == []


def test_a_fault_keeps_old_marks_and_gives_new_students_none(graded):
    edit_checks(graded, "x = int(", "x = 1 // 0 + int(")
    graded.hand_in({"cy.py": RIGHT})
    assert "marks of an earlier run are kept" in graded.batch(status=1)
    assert graded.totals() == {"ada": "10", "bo": "5", "cy": "grader fault"}
    assert "not a zero" in graded.page("cy") and "ZeroDivisionError" not in graded.page("cy")
    edit_checks(graded, "1 // 0 + ", "")
    assert "cy: grader fault → 10" in graded.batch()


def test_marks_for_replaced_files_are_kept_but_not_uploaded(graded):
    (graded.root / "roster.csv").write_text("id\nada\nbo\n")
    (graded.download / "bo.py").rename(graded.download / "bo.pdf")
    graded.batch("--gradebook", graded.root / "roster.csv", status=1)
    assert graded.totals()["bo"] == "5" and graded.rows("upload.csv") == [{"id": "ada", "grade": "10"}]


def test_an_upload_replaces_its_own_earlier_grade_and_nobody_elses(graded):
    roster = graded.root / "roster.csv"
    roster.write_text("id,grade\nada,\nbo,\n")
    graded.batch("--gradebook", roster)
    roster.write_text("id,grade\nada,9\nbo,5.00\n")
    graded.hand_in({"bo.py": RIGHT})
    graded.batch()
    assert graded.rows("upload.csv") == [{"id": "bo", "grade": "10"}]


def test_overrides_outlive_a_regrade(graded):
    overrides = "student,triple,proof (max 4),adjustment,comment\nbo,2.5,3,-1,Tidy <work>\n"
    (graded.out / "overrides.csv").write_text(overrides)
    graded.batch("--regrade", status=1)
    assert graded.totals() == {"ada": "awaiting marks", "bo": "9.5"}
    assert list(graded.rows()[1].values())[3:] == ["5", "2.5", "3", "-1", "9.5", "14"]
    assert "Tidy &lt;work&gt;" in graded.page("bo")
    assert (graded.out / "overrides.csv").read_text() == overrides


def test_edits_to_the_grades_are_set_aside(graded):
    (graded.out / "grades.csv").write_text("my edits")
    assert "grades-edited-1.csv" in graded.batch()
    assert (graded.out / "grades-edited-1.csv").read_text() == "my edits"
    assert "edited" not in graded.batch()


def test_a_student_who_leaves_the_download_is_reported_and_can_return(graded):
    (graded.download / "bo.py").unlink()
    assert "bo: 5 → no longer in the download" in graded.batch()
    assert [file.name for file in graded.out.glob("feedback/*")] == ["ada.html"]
    graded.hand_in({"bo.py": HALF})
    graded.batch()
    assert graded.totals()["bo"] == "5" and graded.ran == []


def test_the_secret_cannot_change_by_accident(graded):
    assert "use another --out" in graded.batch("--secret", graded.root / "new.txt", status=2)
    (graded.out / "secret.txt").unlink()
    assert "is missing" in graded.invoke("batch", graded.download, "--out", graded.out, status=2)
    graded.batch("--secret", graded.root / "new.txt")
    assert len(graded.ran) == 4 and (graded.out / "secret.txt").stat().st_mode & 0o777 == 0o600


def test_a_damaged_result_is_regraded_and_a_newer_one_is_left_alone(graded):
    file = next(graded.out.glob(".noisepac/results/*"))
    record = json.loads(file.read_text())
    file.write_text("{")
    graded.batch()
    assert json.loads(file.read_text()) == record
    file.write_text(json.dumps(record | {"format": 2}))
    assert "newer noisepac" in graded.batch(status=2)


def test_an_appeal_with_more_time_lasts(room):
    slow = "import time\ndef double(x):\n    end = time.process_time() + 0.5 * (x >= 1000)\n"
    slow += "    while time.process_time() < end:\n        pass\n    return 2 * x\n"
    room.course.write_text(COURSE + "[limits]\ncpu_seconds = 0.15\n")
    room.hand_in({"ada.py": slow, "bo.py": slow})
    assert "Ran out of time in double" in room.batch()
    output = room.invoke("appeal", "ada", "--out", room.out, "--only", "double", "--time-factor", 20)
    assert "ada: 3 → 5" in output
    assert "0 run now" in room.batch()
    assert room.totals() == {"ada": "5", "bo": "3"}
    assert "no students have the id" in room.invoke("appeal", "cy", "--out", room.out, status=2)
    assert "nan is not" in room.invoke("appeal", "ada", "--out", room.out, "--time-factor", "nan", status=2)


def test_a_folder_is_for_one_assignment(room):
    room.hand_in({"ada.py": RIGHT})
    room.batch("--only", "double")
    room.download = room.download.rename(room.root / "next week")
    assert "another assignment (double)" in room.batch("--only", "triple", status=2)
    assert room.totals() == {"ada": "5"}


def test_a_remembered_file_that_is_gone_is_named(graded):
    (graded.root / "roster.csv").write_text("id\nada\nbo\n")
    graded.batch("--gradebook", graded.root / "roster.csv")
    (graded.root / "roster.csv").unlink()
    assert "give --gradebook again, or --forget" in graded.batch(status=2)
    graded.batch("--forget")
    assert not (graded.out / "upload.csv").exists()
