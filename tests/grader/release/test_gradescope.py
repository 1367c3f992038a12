"""The zip's own run_autograder in a scratch tree. This Python stands in for the one that setup.sh fetches."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import zipfile
from datetime import datetime

import pytest
from tests.commands import write
from tests.grader.release.staff import course_of, exercise

from noisepac_grader.course import Late, load_course
from noisepac_grader.release.gradescope.container import Container
from noisepac_grader.release.gradescope.lateness import lateness
from noisepac_grader.release.gradescope.package import autograder_zip
from noisepac_grader.release.portable import portable_course

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the autograder needs Linux")

SECRET = "5e" * 32
DUE = "2031-03-04T23:59:00-05:00"
ROOMY = Container(seconds=120, memory_mb=768)


def built(home, course_files, container=ROOMY):
    course = load_course(write(home / "staff", course_files) / "course.toml")
    secret = f"noisepac-secret 1 {SECRET}\n".encode()
    (home / "upload.zip").write_bytes(autograder_zip(portable_course(course), secret, container, ()))
    root = home / "autograder"
    zipfile.ZipFile(home / "upload.zip").extractall(root / "source")
    shutil.copy(root / "source/run_autograder", root)
    write(root, {"noisepac/venv/bin/python": f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n'})
    (root / "noisepac/venv/bin/python").chmod(0o755)
    return root


def graded(root, submission):
    write(root / "submission", submission)
    environment = os.environ | {"AUTOGRADER_ROOT": str(root)}
    subprocess.run(["bash", "run_autograder"], cwd=root, env=environment, check=True, timeout=150)
    results = json.loads((root / "results/results.json").read_bytes())
    assert [results[f"{each}_format"] for each in ("output", "test_output", "test_name")] == ["text"] * 3
    return results


def answer(name, body="return 2 * number"):
    return {f"{name}.py": f"def {name}(number):\n    {body}\n"}


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    names = "greedy", "right", "wrong", "curious", "twice", "faulty", "absent"
    files = {name: text for each in names for name, text in exercise(each).items()}
    files |= exercise("faulty", factor="1 / 0")
    files |= course_of(*names, top=f"[late]\ndue = {DUE}\npercent_per_day = 10\n")
    root = built(tmp_path_factory.mktemp("mixed"), files, Container(seconds=120, memory_mb=512))
    write(root, {"submission_metadata.json": '{"created_at": "2031-03-05T21:30:00.365935-08:00"}'})
    results = graded(
        root,
        answer("greedy", "return len(b'x' * 400 * 2**20), __import__('time').sleep(1)")
        | answer("right")
        | answer("wrong", "print('<b>bold</b>\\x1b[31m')")
        | answer("curious", f"return open({str(root / 'source/secret.txt')!r}).read()")
        | answer("twice")
        | {"other.py": "def twice(number):\n    return 3 * number\n"}
        | answer("faulty"),
    )
    return results, dict(zip(names, results["tests"], strict=True))


def test_each_check_is_a_test_with_the_terminals_explanation(mixed):
    _, tests = mixed
    assert [tests[name]["score"] for name in ("right", "wrong", "absent")] == [1, 0, 0]
    assert [tests[name]["status"] for name in ("right", "wrong")] == ["passed", "failed"]
    assert "<b>bold</b>\\x1b[31m" in tests["wrong"]["output"]
    assert "noisepac-tui . --course course.toml --replay wrong.doubles.0." in tests["wrong"]["output"]


def test_students_code_cannot_read_the_secret(mixed):
    results, tests = mixed
    assert "secret.txt" in tests["curious"]["output"] and tests["curious"]["score"] == 0
    assert SECRET not in json.dumps(results)


@pytest.mark.parametrize(
    ("name", "reason"), [("greedy", "512 MB"), ("twice", "different answers"), ("faulty", "grader failed")]
)
def test_what_was_not_graded_has_no_score_and_says_why(mixed, name, reason):
    results, tests = mixed
    assert tests[name]["name"].startswith("NOT GRADED") and reason in tests[name]["output"]
    assert "score" not in tests[name]
    assert results["output"].startswith("NOT GRADED: 3 of 7 checks") and not results["extra_data"]["complete"]


def test_the_total_is_what_was_earned_less_the_late_penalty(mixed):
    results, _ = mixed
    assert results["score"] == 0.8 and "2 days late" in results["output"]


def test_a_check_that_outlasts_the_timeout_does_not_starve_the_next(tmp_path):
    files = exercise("slow", trials=1000) | exercise("wrong") | course_of("slow", "wrong")
    root = built(tmp_path, files, Container(seconds=10, memory_mb=768))
    sleeps = answer("slow", "__import__('time').sleep(1); return 2 * number")
    results = graded(root, sleeps | answer("wrong", "return 0"))
    assert [test.get("score") for test in results["tests"]] == [None, 0]
    assert results["score"] == -1


def test_only_an_earned_zero_is_zero(tmp_path):
    root = built(tmp_path, exercise("double") | course_of("double"))
    unreadable = graded(root, {"essay.txt": "No code."})
    assert unreadable["score"] == -1 and "no .py file" in unreadable["output"]
    earned = graded(root, answer("double", "return 0"))
    assert earned["score"] == 0 and earned["extra_data"]["complete"] and "NOT GRADED" not in earned["output"]
    shutil.rmtree(root / "noisepac")
    broken = graded(root, {})
    assert broken["score"] == -1 and "could not start" in broken["output"]


def test_the_scripts_are_executable_bash_at_the_root(tmp_path):
    root = built(tmp_path, {"course.toml": '[[exercise]]\nid = "erm"'})
    for name in ("setup.sh", "run_autograder"):
        assert zipfile.ZipFile(tmp_path / "upload.zip").getinfo(name).external_attr >> 16 == 0o100755
        subprocess.run(["bash", "-n", root / "source" / name], check=True)


@pytest.mark.parametrize(
    ("metadata", "percent"),
    [
        ({"created_at": DUE}, 0),
        ({"created_at": "2031-03-07T12:00:00Z", "users": [{"name": "A. Student"}]}, 30),
        (
            {
                "created_at": "2031-03-07T12:00:00Z",
                "assignment": {"due_date": DUE},
                "users": [{"assignment": {"due_date": "2031-03-06T23:59:00-05:00"}}, {"assignment": None}],
            },
            10,
        ),
        ({"created_at": "unknown"}, 0),
    ],
)
def test_lateness_follows_gradescopes_record(tmp_path, metadata, percent):
    file = write(tmp_path, {"metadata.json": json.dumps(metadata)}) / "metadata.json"
    assert lateness(Late(datetime.fromisoformat(DUE), 10), file).percent == percent
