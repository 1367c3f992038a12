"""Each tool's set-up, which is not timed. A set-up gives the command to time and a reader of its marks."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path

from nbformat import v4
from tests.benchmarks.peers.notebooks import CHECK, write_class, write_notebook

HERE = Path(__file__).parent
REQUIREMENTS = {
    "nbgrader": ["nbgrader==0.9.6", "numpy", "ipykernel"],
    "otter": ["otter-grader==7.0.0", "numpy", "ipykernel", "nbconvert"],
    "noisepac": [str(HERE.parents[2])],
}


def install(name, environments):
    """The tool's own environment. noisepac is installed afresh each time, as users get it."""
    folder = environments / name
    if not (folder / "ready").exists() or name == "noisepac":
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "-qq", *REQUIREMENTS[name]], check=True)
        (folder / "ready").touch()
    return folder / "bin"


def run(programs, work, *command):
    """Gives the standard output. Exit status 1 only means that some marks were lost."""
    environment = {**os.environ, "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}", "HOME": str(work)}
    done = subprocess.run(command, cwd=work, env=environment, capture_output=True, text=True)
    if done.returncode not in (0, 1):
        sys.exit(f"{command} failed:\n{done.stderr[-3000:]}")
    return done.stdout


def bare(programs, work, sources):
    """All the answers in one process, with no isolation at all."""
    loop = f"""
import json
marks = {{}}
for name, source in {sources!r}.items():
    exec(source, scope := {{}})
    try:
        check(scope["learn"])
        marks[name] = 1
    except AssertionError:
        marks[name] = 0
print(json.dumps(marks))
"""
    (work / "bare.py").write_text(CHECK + loop)
    return ["python", "bare.py"], json.loads


def noisepac(programs, work, sources):
    (work / "course.toml").write_text(f"[[exercise]]\nfolder = {json.dumps(str(HERE / 'common_work'))}\n")
    files = write_class(work / "class", sources)
    if len(files) == 1:

        def single(output):
            result = json.loads(output)
            assert result["confinement"] != "none"
            return {files[0].stem: result["score"]}

        return ["noisepac-grade", files[0], "--course", "course.toml", "--json"], single
    command = ["noisepac-grade", "batch", "class", "--course", "course.toml", "--out", "grades"]
    return command, lambda _: _column(work / "grades/grades.csv", "student", "total")


def nbgrader(programs, work, sources):
    def cell(source, name, **flags):
        marks = {"grade": False, "solution": False, "locked": False, "task": False, **flags}
        return v4.new_code_cell(
            source, metadata={"nbgrader": {"schema_version": 3, "grade_id": name, **marks}}
        )

    test = cell(CHECK + "\ncheck(learn)", "test", grade=True, locked=True, points=1)
    write_notebook(work / "source/hw/hw.ipynb", [cell("pass", "answer", solution=True), test])
    (work / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'course'\n")
    run(programs, work, "nbgrader", "generate_assignment", "hw")
    for name, source in sources.items():
        write_notebook(work / f"submitted/{name}/hw/hw.ipynb", [cell(source, "answer", solution=True), test])

    def marks(_):
        run(programs, work, "nbgrader", "export")
        return _column(work / "grades.csv", "student_id", "score")

    return ["nbgrader", "autograde", "hw"], marks


def otter(programs, work, sources):
    test = f"""from otter.test_files import test_case

OK_FORMAT = False
name = "learns"


@test_case(points=1)
def test_learns(learn):
    exec({CHECK!r}, scope := {{}})
    scope["check"](learn)
"""
    (work / "tests").mkdir()
    (work / "tests/learns.py").write_text(test)
    run(programs, work, "otter", "generate")
    files = write_class(work / "class", sources)
    if len(files) == 1:

        def single(_):
            tests = json.loads((work / "results.json").read_text())["tests"]
            return {files[0].stem: sum(test.get("score", 0) for test in tests)}

        return ["otter", "run", "--no-logo", "-a", "autograder.zip", files[0]], single
    (work / "loop.py").write_text("""
import json, pathlib
from otter.api import grade_submission
files = sorted(pathlib.Path("class").resolve().iterdir())
marks = {file.stem: grade_submission(str(file), "autograder.zip", quiet=True).total for file in files}
print(json.dumps(marks))
""")
    return ["python", "loop.py"], lambda output: json.loads(output.splitlines()[-1])


def _column(file, key, value):
    with file.open(encoding="utf-8-sig", newline="") as rows:
        return {row[key]: float(row[value]) for row in csv.DictReader(rows)}
