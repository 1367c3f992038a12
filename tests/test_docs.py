"""The docs' examples work, and their links lead somewhere."""

import re
import shlex

import pytest
from tests.commands import ROOT, run, write

from noisepac_grader.course import load_course

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)


def commands(page):
    lines = "".join(blocks(page, "sh")).splitlines()
    return [shlex.split(line, comments=True) for line in lines if line.startswith("noisepac-grade")]


def test_the_walk_through_for_a_new_exercise(tmp_path):
    page = "docs/writing-exercises.md"
    files = re.findall(
        r"^`([\w/.]+)`\n\n```\w+\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL
    )
    write(tmp_path, dict(files))
    validate, grade, start = (run(*command, cwd=tmp_path) for command in commands(page))
    assert (validate.returncode, grade.returncode, start.returncode) == (0, 0, 0)
    assert "1 mistakes (1 with a hint): 0 problems" in validate.stdout
    assert "Total: 3 / 3" in grade.stdout
    assert "`noisepac-grade . --course ../course.toml`" in (tmp_path / "work/README.md").read_text()


def test_the_student_guide(tmp_path):
    start, first_try, *_ = commands("docs/student-guide.md")
    assert run(*start, cwd=tmp_path).returncode == 0
    assert "untouched starter" in run(*first_try, cwd=tmp_path).stdout
    (answer,) = blocks("docs/student-guide.md", "python")
    write(tmp_path, {"work/conjunctions.py": answer})
    (shown,) = blocks("docs/student-guide.md", "text")
    assert " ".join(shown.split()) in " ".join(run(*first_try, cwd=tmp_path).stdout.split())


def test_the_course_file_in_the_lecturer_guide(tmp_path):
    (text,) = blocks("docs/lecturer-guide.md", "toml")
    course = load_course(write(tmp_path, {"course.toml": text}) / "course.toml", only=["erm", "rectangles"])
    assert [(each.points, each.cpu_seconds) for each in course.exercises] == [(5, 60), (10, 120)]


def test_the_batch_example_in_the_readme(tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (batch,) = (command for command in commands("README.md") if "batch" in command)
    assert run(*batch, cwd=tmp_path).returncode == 0
    assert {"grades.csv", "report.html", "upload.csv"} <= {
        file.name for file in (tmp_path / "grades").iterdir()
    }


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
    assert page.name == "README.md" or f"(docs/{page.name})" in (ROOT / "README.md").read_text()
