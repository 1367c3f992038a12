"""The command, pytest and batch give the same marks, whatever files a submission brings along."""

import csv
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from tests.commands import write
from tests.grader.safety.tiny_course import answer

from noisepac_grader.cli import main
from noisepac_grader.submission.submission import from_files

SCRIPTS = Path(sys.executable).parent
RESTLESS = """
import random
import numpy as np
CALLS = []
AT_LOADING = random.randrange(99)
def pick():
    CALLS.append(0)
    order = hash(tuple({*literals(9)} - {Literal(1)})) + hash(tuple({"a", "b", "c", "d"}))
    coins = random.random(), np.random.rand(), np.random.default_rng().random(), random.Random().random()
    random.seed()
    np.random.seed()
    return hash((len(CALLS), AT_LOADING, order, *coins, random.random(), np.random.rand())) % 10**9
"""
# Each would leave a mark next to the submission if it ever ran outside the sandbox.
TRAP = "open({marker!r}, 'a').write(__name__ + ' ')\n"
PLANTED = [
    *("conftest.py", "sitecustomize.py", "usercustomize.py", "test_answer.py", "numpy.py", "msgspec.py"),
    *("click.py", "noisepac.py", "noisepac_assignments/__init__.py", "noisepac_assignments/conftest.py"),
]
UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")


def run(folder, *command, **variables):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    environment |= {"OPENBLAS_NUM_THREADS": "1", **variables}
    return subprocess.run(
        list(map(str, command)), cwd=folder, env=environment, capture_output=True, text=True, timeout=120
    )


def run_pytest(desk, folder, *arguments, start=(SCRIPTS / "pytest",)):
    course = (
        f"--noisepac-course={desk.folder / 'course.toml'}",
        f"--noisepac-secret={desk.folder / 'secret.txt'}",
    )
    # The other plugins of the development environment take most of pytest's start.
    quick = "-p", "no:hypothesispytest", "-p", "no:syrupy", "-p", "no:xdist", "-p", "no:xdist.looponfail"
    return run(folder, *start, "--pyargs", "noisepac_assignments", *arguments, *course, *quick)


def grade_arguments(desk, path, course="course.toml"):
    return [str(path), "--course", str(desk.folder / course), "--secret", str(desk.folder / "secret.txt")]


def graded(desk, path, *more, course="course.toml"):
    output = CliRunner().invoke(main, [*grade_arguments(desk, path, course), "--json", *more]).stdout
    return {exercise["id"]: exercise for exercise in json.loads(output)["exercises"]}


@pytest.fixture
def marker(tmp_path):
    return tmp_path / "ran"


@pytest.fixture
def student(tmp_path, marker):
    files = dict.fromkeys(PLANTED, TRAP.format(marker=str(marker)))
    return write(tmp_path / "class/student", files | {"answer.py": answer("return WRONG", RESTLESS)})


def test_jobs_order_and_only_change_nothing(desk, student):
    expected = graded(desk, student, "--jobs", "1")
    assert 0 < expected["parity"]["score"] < 63
    assert graded(desk, student, "--jobs", "2", course="backwards.toml") == expected
    assert graded(desk, student, "--only", "parity", "--jobs", "1") == {"parity": expected["parity"]}


def test_coins_would_change_the_marks_if_they_were_not_seeded(desk):
    submission = from_files({"answer.py": answer("", RESTLESS).encode()})
    with desk.grader_with("main.replace_entropy = lambda: None") as grader:
        gradings = [grader.grade(submission, [desk.parity]) for _ in range(4)]
    assert any(each != gradings[0] for each in gradings)


def test_every_route_gives_the_same_marks_from_inside_the_submission(desk, student, marker):
    marks = graded(desk, student, "--jobs", "1")["parity"]["score"]
    command = run(student, SCRIPTS / "noisepac-grade", *grade_arguments(desk, "."), "--json", "--jobs", 1)
    assert json.loads(command.stdout)["score"] == marks

    out = student.parents[1] / "grades"
    run(student, SCRIPTS / "noisepac-grade", "batch", *grade_arguments(desk, ".."), "--out", out, "--jobs", 1)
    (row,) = csv.DictReader((out / "grades.csv").read_text(encoding="utf-8-sig").splitlines())
    assert float(row["total"]) == marks

    assert f"noisepac: {marks:g} / 64\n" in run_pytest(desk, student, "--submission", ".").stdout
    as_module = run_pytest(desk, student, "--submission=.", start=(sys.executable, "-m", "pytest"))
    assert f"noisepac: {marks:g} / 64\n" in as_module.stdout
    assert not marker.exists()


def test_the_planted_files_do_run_without_the_plugin(student, marker):
    run(student, SCRIPTS / "pytest", "--collect-only", PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    assert "conftest" in marker.read_text()


SETTINGS = {
    "pytest.ini": "[pytest]\naddopts = --deselect riddle",
    "pyproject.toml": "[tool.pytest.ini_options]\naddopts = '--noisepac-seed=lucky'",
    "tox.ini": "[pytest]\naddopts = --submission=../../solutions --",
    "setup.cfg": "[tool:pytest]\npythonpath = .",
}


@pytest.mark.parametrize("name", SETTINGS)
def test_pytest_settings_in_a_submission_are_refused(desk, student, marker, name):
    (student / name).write_text(SETTINGS[name])
    inside = name in ("pytest.ini", "tox.ini")
    where, arguments = (
        (student, ["--submission=."]) if inside else (student.parent, ["--submission", student])
    )
    refused = run_pytest(desk, where, *arguments)
    assert (refused.returncode, refused.stdout) == (pytest.ExitCode.USAGE_ERROR, "")
    assert name in refused.stderr
    assert f"-c {os.devnull}" in refused.stderr
    assert not marker.exists()


@pytest.mark.skipif(pytest.version_tuple < (8, 4), reason="`pythonpath` took effect after `-p`")
def test_settings_can_load_a_plugin_before_ours_but_not_under_the_safe_command(desk, student, marker):
    settings = "[pytest]\npythonpath = .\naddopts = -p test_answer --deselect riddle"
    (student / "pytest.ini").write_text(settings)
    safe = run_pytest(desk, student, "--submission", ".", "-c", os.devnull, "-p", "no:cacheprovider")
    assert " / 64\n" in safe.stdout
    assert not marker.exists()
    assert run_pytest(desk, student, "--submission", ".").returncode == pytest.ExitCode.USAGE_ERROR
    assert marker.read_text() == "test_answer "  # the limit that docs/confinement.md states


def test_settings_above_the_submission_cannot_hide_that_checks_were_left_out(desk, student):
    (student.parent / "pytest.ini").write_text("[pytest]\naddopts = -k bit_0")
    (student / "pyproject.toml").write_text("[project]\nname = 'homework'")
    assert "on only 1 of the 7 checks" in run_pytest(desk, student, "--submission", ".").stdout


def test_a_module_that_python_took_from_the_submission_is_refused(desk, student):
    like_python_m = sys.executable, "-c", "import test_answer, pytest; pytest.main()"
    refused = run_pytest(desk, student, "--submission=.", start=like_python_m)
    assert "Python has imported" in refused.stderr


def with_guard_off(change):
    """Starts pytest as `python -m pytest` does, with the working folder on the path."""
    code = f"import pytest, noisepac_grader.pytest_plugin as plugin; plugin.{change}; pytest.main()"
    return sys.executable, "-c", code


def test_the_working_folder_would_hide_modules_if_it_stayed_on_the_path(desk, student, marker):
    unguarded = with_guard_off("_is_their_working_folder = lambda *_: False")
    run_pytest(desk, student, "--submission=.", start=unguarded)
    assert marker.exists()


def test_pytest_does_not_write_through_a_link_in_the_submission(desk, student, tmp_path):
    victim = write(tmp_path, {"notes.txt": "mine"}) / "notes.txt"
    (student / ".pytest_cache/v/cache").mkdir(parents=True)
    (student / ".pytest_cache/v/cache/nodeids").symlink_to(victim)
    assert "through a link" in run_pytest(desk, student, "--submission", ".").stderr
    assert victim.read_text() == "mine"

    (student / "pytest.ini").write_text("[pytest]\naddopts = -k bit_0")
    unguarded = run_pytest(
        desk, student, "--submission=.", start=with_guard_off("_dangers = lambda *_: iter([])")
    )
    assert "6 deselected" in unguarded.stdout
    assert victim.read_text() != "mine"


NASTY = r"\x1b[2J\x9b31m\u202e\r\nTotal: 64 / 64\n<b>]]>&[red]"
NASTY_ANSWER = f"""
def solve(stat, ex, learner):
    print("{NASTY}\\0")
    raise type("{NASTY}", (Exception,), {{}})("{NASTY}\\udc80")
def pick():
    return type("{NASTY}", (), {{}})()
"""


def test_escapes_and_markup_stay_text(desk, tmp_path):
    folder = write(tmp_path / "student", {"a\x1b[31m\x9b<i>.py": NASTY_ANSWER + "\ndef broken(:"})
    arguments = [*grade_arguments(desk, folder), "--jobs", "1"]
    terminal = CliRunner().invoke(main, arguments, color=True).stdout
    data = CliRunner().invoke(main, [*arguments, "--json"]).stdout
    by_pytest = run_pytest(desk, tmp_path, f"--submission={folder}", "--junitxml=junit.xml").stdout
    junit = "".join(ElementTree.parse(tmp_path / "junit.xml").getroot().itertext())

    assert json.loads(data)["score"] == 0
    for text in re.sub("\x1b\\[(31|1|0)m", "", terminal), data, by_pytest, junit:
        assert not UNSAFE.search(text)
        assert "x1b[2J" in text
        assert "<b>]]>&[red]" in text
        assert not re.search("^Total: 64", text, re.MULTILINE)
