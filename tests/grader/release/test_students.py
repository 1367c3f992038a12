import zipfile

import pytest
from tests.commands import write
from tests.grader.release.staff import course_of, exercise, holding, opened, release

from noisepac_grader.course import load_course
from noisepac_grader.release.selection import exercise_files, package_files
from noisepac_grader.release.writing import AUTOGRADER, KEPT_SECRET, STUDENTS

MARKER = "PLANTED-MARKER"
SOLUTION = "def double(number):\n    return number + number\n"
READS_DATA = """
import sys
from pathlib import Path
sys.path.insert(0, str(Path(__file__).parent))
from double_helper import FACTOR
"""
NEEDED = {
    "double_helper.py": "from pathlib import Path\n"
    "FACTOR = int((Path(__file__).parent / 'data' / 'factor.txt').read_text())\n",
    "data/factor.txt": "2",
}
STAFF_ONLY = {
    "solution.py": SOLUTION,
    "variants/shift.py": "def double(number):\n    return number << 1\n",
    "mistakes/square.py": "def double(number):\n    return number * number\n",
    "mistakes/edits.toml": "[triple]\nbody = 'return 3 * number'\n",
}
STRAYS = [
    *("solution.py~", "solution.py.bak", "#solution.py#", ".solution.py.swp", "Solution (copy).py"),
    *("__pycache__/solution.cpython-311.pyc", ".ipynb_checkpoints/try-checkpoint.ipynb", ".git/HEAD"),
    *("Untitled.ipynb", "answer.py", "checks.py.orig", "marking notes.md", "secret.txt", "old/checks.py"),
    *("data/draft.py", "data/look.ipynb", "data/factor.txt~", "data/solutions.csv"),
]
COURSE = f"""# {MARKER}
title = "Noise \\"and\\" \\\\ é 🎲"
[limits]
memory_mb = 512
[late]
due = 2031-03-04T23:59:00-05:00
percent_per_day = 12.5
[[exercise]]
folder = "../ours/double"
points = 0.00001
cpu_seconds = 3
[[exercise]]
id = "erm"
points = 7
"""


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    home = tmp_path_factory.mktemp("staff")
    write(home / "ours", exercise("double", factor="FACTOR", preamble=READS_DATA))
    planted = {name: f"{text}# {MARKER}\n" for name, text in STAFF_ONLY.items()}
    write(home / "ours/double", NEEDED | planted | dict.fromkeys(STRAYS, f"# {MARKER}\n"))
    write(home, {"term/course.toml": COURSE})
    run = release(home / "out", "--course", home / "term/course.toml")
    assert run.exit_code == 0, run.output
    return home, run.output


def test_students_get_nothing_of_the_staffs(released):
    home, output = released
    files = opened((home / "out" / STUDENTS).read_bytes())
    secret = (home / "out" / KEPT_SECRET).read_text().split()[-1]
    for text in (MARKER, secret, str(home), *STAFF_ONLY.values()):
        assert holding(files, text) == []
    outside = {name.split("/double/")[1] for name in files if "/exercises/" in name}
    assert outside == {"handout.md", "starter.py", "checks.py", *NEEDED}
    assert "kept back" in output and "answer.py" in output
    assert holding(opened((home / "out" / AUTOGRADER).read_bytes()), secret) == ["secret.txt"]


def test_the_course_is_the_same_where_it_is_unpacked(released, tmp_path, monkeypatch):
    home, _ = released
    monkeypatch.syspath_prepend(tmp_path)  # undoes what the checks do to the path
    zipfile.ZipFile(home / "out" / STUDENTS).extractall(tmp_path)
    work = tmp_path / "noisepac-course/work"
    ours, theirs = load_course(home / "term/course.toml"), load_course(work / "course.toml")
    facts = lambda course: [(e.id, e.points, e.cpu_seconds, e.memory_mb) for e in course.exercises]
    assert (theirs.title, theirs.late, facts(theirs)) == (ours.title, ours.late, facts(ours))
    assert theirs.exercises[0].folder.is_relative_to(tmp_path)
    assert (work / "double.py").read_text() == ours.exercises[0].starter
    assert (work / "handouts/erm.md").read_text(encoding="utf-8") == ours.exercises[1].handout


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("open(HERE / 'a.csv')", {"a.csv"}),
        ("HERE.glob('*.csv')", {"a.csv", "b.csv"}),
        ("open(f'{HERE}/{name}.csv')", {"a.csv", "b.csv"}),
        ("open(HERE / 'tables/c.csv')", {"tables/c.csv"}),
        ("print('*', f'{name}')", set()),
        ("import solution", set()),
    ],
)
def test_a_file_goes_only_if_the_checks_name_it(tmp_path, line, expected):
    write(tmp_path, exercise("double", preamble=line))
    write(tmp_path / "double", dict.fromkeys(["a.csv", "b.csv", "tables/c.csv", "solution.py", "notes"], ""))
    assert set(exercise_files(tmp_path / "double")) == {"handout.md", "starter.py", "checks.py", *expected}


def test_drafts_in_a_checkout_stay_out_of_the_wheel(tmp_path):
    ours = exercise("double") | {"__init__.py": "", "double/__init__.py": "", "primer.md": ""}
    drafts = ["double/solution.py", "double/my_try.py", "try.ipynb", "secret.txt", "primer.md~"]
    assert set(package_files(write(tmp_path, ours | dict.fromkeys(drafts, "")))) == set(ours)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"double/handout.md": "# Hint\r\n\r\n    " + SOLUTION.replace("\n", "\r\n    ")}, "the text of"),
        ({"double/starter.py": SOLUTION}, "the text of"),
        ({"double/handout.md": f"noisepac-secret 1 {'ab' * 32}"}, "holds a course secret"),
        (exercise("double", factor="len(open(__file__[:-9] + 'solution.py').read())"), "does not work"),
        (course_of("double", top="[late]\ndue = 2031-03-04T23:59:00\npercent_per_day = 1"), "time zone"),
    ],
)
def test_a_release_that_would_leak_or_fail_is_refused(tmp_path, changes, reason):
    write(tmp_path, exercise("double") | {"double/solution.py": SOLUTION} | course_of("double") | changes)
    run = release(tmp_path / "out", "--course", tmp_path / "course.toml")
    assert run.exit_code == 2 and reason in run.output
    assert not (tmp_path / "out").exists()
