import json
import subprocess
from xml.etree import ElementTree

import pytest
from tests.commands import ENVIRONMENT, SOLUTIONS, edited_solution, grade, graded, run, write

WRONG = edited_solution("conjunctions", "theta = 2 * tau", "theta = tau")
ONLY = ("--only", "conjunctions")


def test_the_solutions_earn_full_marks():
    done = grade(SOLUTIONS)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "Total: 80 / 80")


def test_a_failure_says_what_was_promised_and_seen_and_how_to_replay_it(tmp_path):
    done = grade(write(tmp_path / "my work", {"hw.py": WRONG}), *ONLY)
    assert done.returncode == 1
    for words in "Promised", "Seen", "---- epsilon = 0.2 ----", "Smallest", "Hint", "my work' --replay conj":
        assert words in done.stdout


def test_json_is_all_that_is_printed_and_the_seed_picks_the_trials(tmp_path):
    write(tmp_path, {"hw.py": WRONG + "\nprint('noise')"})
    first, again, other = (graded(tmp_path, *ONLY, *seed) for seed in ([], ["--jobs", "1"], ["--seed", "b"]))
    assert (first["score"], first["max_score"]) == (1, 2)
    assert first == again != other
    check = first["exercises"][0]["checks"][1]
    assert {"name", "status", "trials", "failures", "message", "replay"} <= set(check)
    assert check["status"] == "failed"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["nowhere"], "does not exist"),
        (["empty"], "no .py file or notebook"),
        (["hw.py", "--only", "conjunction"], "choose from conjunctions"),
        (["hw.py", "--course", "hw.py"], "course file"),
        (["hw.py", "--seed", "a", "--secret", "hw.py"], "cannot go with"),
    ],
)
def test_what_cannot_be_graded_exits_with_2(tmp_path, arguments, words):
    (write(tmp_path, {"hw.py": WRONG}) / "empty").mkdir()
    done = grade(*arguments, "--json", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr


@pytest.mark.parametrize(("option", "name"), [((), "erm.py"), (("--notebook",), "erm.ipynb")])
def test_starters_earn_nothing_and_start_keeps_work(tmp_path, option, name):
    assert grade("start", tmp_path, *option).returncode == 0
    result = graded(tmp_path)
    assert (result["score"], len(result["exercises"]), result["notes"]) == (0, 12, [])
    assert {check["status"] for each in result["exercises"] for check in each["checks"]} == {"missing"}
    (tmp_path / name).write_text("my work")
    (tmp_path / "handouts/erm.md").unlink()
    assert "Wrote 1 file" in grade("start", tmp_path, *option).stdout
    assert (tmp_path / name).read_text() == "my work"


def test_watch_grades_again_after_a_save(tmp_path):
    write(tmp_path, {"hw.py": WRONG})
    command = ["timeout", "60", "noisepac-grade", tmp_path, *ONLY, "--watch", "--json"]
    with subprocess.Popen(command, env=ENVIRONMENT, stdout=subprocess.PIPE) as watching:
        try:
            before = json.loads(watching.stdout.readline())["score"]
            write(tmp_path, {"hw.py": (SOLUTIONS / "conjunctions.py").read_text()})
            assert (before, json.loads(watching.stdout.readline())["score"]) == (1, 2)
        finally:
            watching.terminate()


def test_pytest_selects_stops_and_writes_junit(tmp_path):
    work = write(tmp_path / "work", {"hw.py": WRONG})
    options = ["-k", "conjunctions and not vertex", "-x", "--junitxml", "out.xml"]
    done = run("pytest", "--pyargs", "noisepac_assignments", "--submission", work, *options, cwd=tmp_path)
    assert done.returncode == 1
    cases = ElementTree.parse(tmp_path / "out.xml").findall(".//testcase")
    assert [(case.get("name"), case.find("failure") is None) for case in cases] == [
        ("exact_answers", True),
        ("every_legal_answer", False),
    ]
    assert "--replay conjunctions.every_legal_answer" in done.stdout
