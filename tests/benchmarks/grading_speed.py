"""Times the commands on the course, and on inputs 10 and 100 times the usual size.

python -m tests.benchmarks.grading_speed
"""

import statistics
import tempfile
import time
from pathlib import Path

from nbformat import v4
from tests.benchmarks.clock import children_cpu
from tests.benchmarks.peers.notebooks import write_notebook
from tests.commands import SOLUTIONS, run, write

from noisepac_grader.course import load_course

SCALED = """
from noisepac import *
from noisepac_grader.checks import check

CPU_SECONDS = 300

@check()
def scaled(trial):
    instance = Instance(Conjunction([Literal(0), ~Literal({n} - 1)]), Uniform({n}))
    trial.call("work", trial.stat(instance, "plus"), trial.examples(instance, 0.2), {size})
"""
WORK = {
    "queries": (10, 1000, "[stat(lambda x, b: x[i % 10] == 0 and b, 0.1) for i in range(size)]"),
    "n, a query each": (None, 100, "[stat(lambda x, b: x[i] == 0 and b, 0.1) for i in range(size)]"),
    "m in one draw": (10, 20_000, "ex.draw(size)"),
    "single draws": (10, 20_000, "sum(ex.draw()[1] for _ in range(size))"),
}


def timed(label, *command, cwd):
    samples = []
    for _ in range(3):
        cpu, wall = children_cpu(), time.perf_counter()
        done = run(*command, cwd=cwd)
        samples.append((time.perf_counter() - wall, children_cpu() - cpu))
        assert done.returncode == 0, done.stdout + done.stderr
    wall, cpu = map(statistics.median, zip(*samples, strict=True))
    print(f"{label:<34}{wall:>7.2f} s wall{cpu:>7.2f} s CPU")


def course(folder):
    timed("all twelve", "noisepac-grade", SOLUTIONS, cwd=folder)
    timed(
        "all twelve, by pytest",
        "pytest",
        "--pyargs",
        "noisepac_assignments",
        "--submission",
        SOLUTIONS,
        cwd=folder,
    )
    for exercise in load_course().exercises:
        timed(exercise.id, "noisepac-grade", SOLUTIONS, "--only", exercise.id, cwd=folder)
    timed("start", "noisepac-grade", "start", "work", cwd=folder)
    timed("release", "noisepac-grade", "release", "--out", "release", cwd=folder)


def notebooks(folder):
    plot = v4.new_output("display_data", {"image/png": "A" * 20_000})
    for count in 20, 200, 2000:
        cells = [
            v4.new_code_cell(f"tried{i} = [j * j for j in range({i})]\nprint(tried{i})", outputs=[plot])
            for i in range(count)
        ]
        write_notebook(
            file := folder / str(count) / "hw.ipynb",
            [v4.new_code_cell((SOLUTIONS / "conjunctions.py").read_text()), *cells],
        )
        timed(f"notebook of {count} cells", "noisepac-grade", file, "--only", "conjunctions", cwd=folder)


def oracle_calls(folder):
    for name, (n, usual, body) in WORK.items():
        for size in usual, 10 * usual, 100 * usual:
            files = {
                "course.toml": '[[exercise]]\nfolder = "scaled"',
                "scaled/handout.md": "# Scaled",
                "scaled/starter.py": "def work(stat, ex, size):\n    raise NotImplementedError",
                "scaled/checks.py": SCALED.format(n=n or size, size=size),
                "answer/hw.py": f"def work(stat, ex, size):\n    {body}",
            }
            timed(
                f"{name}: {size:,}",
                "noisepac-grade",
                "answer",
                "--course",
                "course.toml",
                cwd=write(folder, files),
            )


if __name__ == "__main__":
    for section in course, notebooks, oracle_calls:
        with tempfile.TemporaryDirectory() as scratch:
            section(Path(scratch))
