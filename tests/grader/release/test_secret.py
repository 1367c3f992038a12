import pytest
from tests.grader.release.staff import opened, release

from noisepac_grader.batch.secret import read_secret
from noisepac_grader.release import writing
from noisepac_grader.release.writing import AUTOGRADER, KEPT_SECRET, STAFF, STUDENTS


@pytest.fixture(autouse=True)
def empty_wheel(monkeypatch):
    monkeypatch.setattr(writing, "wheel_contents", dict)


def test_a_second_release_changes_nothing_and_the_secret_is_private(tmp_path):
    contents = lambda: [(tmp_path / name).read_bytes() for name in (STUDENTS, AUTOGRADER, KEPT_SECRET)]
    assert release(tmp_path).exit_code == 0
    first = contents()
    assert release(tmp_path).exit_code == 0
    assert contents() == first
    assert [(tmp_path / name).stat().st_mode & 0o77 for name in (STAFF, AUTOGRADER, KEPT_SECRET)] == [0, 0, 0]
    assert (tmp_path / STAFF / ".gitignore").read_text() == "*\n"


def test_a_shared_secret_is_made_and_then_remembered(tmp_path):
    shared, out = tmp_path / "course-secret.txt", tmp_path / "out"
    assert release(out, "--secret", shared).exit_code == 0
    assert release(out).exit_code == 0
    assert read_secret(shared) == read_secret(out / KEPT_SECRET)
    assert opened((out / AUTOGRADER).read_bytes())["secret.txt"] == shared.read_bytes()


def test_the_secret_is_never_exchanged_silently(tmp_path):
    release(tmp_path)
    autograder = (tmp_path / AUTOGRADER).read_bytes()
    assert "use another --out" in release(tmp_path, "--secret", tmp_path / "other.txt").output
    (tmp_path / KEPT_SECRET).write_text("damaged")
    assert "is damaged" in release(tmp_path).output
    (tmp_path / KEPT_SECRET).unlink()
    assert "is missing" in release(tmp_path).output
    assert (tmp_path / AUTOGRADER).read_bytes() == autograder
