"""A tiny course whose marks depend on the secret, and ways to run batches on it."""

import csv
import random
import signal
import subprocess
import sys
import time

from click.testing import CliRunner
from tests.commands import write

from noisepac_grader.cli import main

CHECKS = '''
from noisepac_grader.checks import check

@check(3, trials=3)
def small(trial):
    """Right on small numbers."""
    x = int(trial.rng.integers(1, 100))
    trial.require("gap", abs(trial.call("NAME", x, returns=int) - FACTOR * x), "slack", 0.5, "Multiply.")

@check(2)
def large(trial):
    """Right on a large number."""
    x = int(trial.rng.integers(1000, 10**9))
    if trial.call("NAME", x, returns=int) != FACTOR * x:
        trial.fail(f"Wrong on {x}.")
'''
COURSE = 'title = "Noise"\n[[exercise]]\nfolder = "double"\n[[exercise]]\nfolder = "triple"\n'
RIGHT = "def double(x):\n    return 2 * x\ndef triple(x):\n    return 3 * x\n"
HALF = RIGHT.replace("3 * x", "x")
SECRET = f"noisepac-secret 1 {'ab' * 32}\n"
COMMAND = [sys.executable, "-c", "from noisepac_grader.cli import main; main()"]


def varied_class(size):
    """Students who fail on some numbers, so that a wrong trial or a mixed-up student changes the marks."""
    return {
        f"s{number:04}.py": RIGHT.replace("2 * x", f"2 * x + (x % {number + 2} < {number // 3 + 1})")
        for number in range(size)
    }


class Classroom:
    def __init__(self, root):
        self.root, self.out, self.download = root, root / "grades", root / "class"
        self.course = root / "course" / "course.toml"
        for name, factor in (("double", "2"), ("triple", "3")):
            files = {
                "handout.md": f"# To {name}",
                "starter.py": f"def {name}(x):\n    raise NotImplementedError\n",
                "checks.py": CHECKS.replace("NAME", name).replace("FACTOR", factor),
            }
            write(root / "course" / name, files)
        write(root, {"course/course.toml": COURSE, "secret.txt": SECRET})

    def hand_in(self, files):
        write(self.download, files)

    def arguments(self, *more):
        common = ["--out", self.out, "--course", self.course, "--secret", self.root / "secret.txt"]
        return ["batch", *map(str, [self.download, *common, *more])]

    def invoke(self, *arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)))
        assert result.exit_code == status, result.output
        return result.output

    def batch(self, *more, status=0):
        return self.invoke(*self.arguments("--jobs", 1, *more), status=status)

    def start(self, *more, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen([*COMMAND, *self.arguments(*more)], **pipes, **options)

    def rows(self, name="grades.csv"):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as stream:
            return list(csv.DictReader(stream))

    def totals(self):
        return {row["student"]: row["total"] or row["status"] for row in self.rows()}

    def page(self, student):
        return (self.out / "feedback" / f"{student}.html").read_text()

    def outputs(self):
        files = [self.out / "grades.csv", *self.out.glob("feedback/*")]
        return {file.name: file.read_bytes() for file in files}

    def saved(self):
        return len(list(self.out.glob(".noisepac/results/*")))

    def kill_at_random(self, times, longest_wait, seed=0):
        """Start the batch and kill it, each time a random while after its next saved result."""
        rng, killed = random.Random(seed), 0
        for _ in range(times):
            before, deadline = self.saved(), time.monotonic() + 60
            with self.start() as process:
                from_the_start = rng.random() < 0.3
                while not from_the_start and self.saved() == before and process.poll() is None:
                    assert time.monotonic() < deadline
                    time.sleep(0.005)
                time.sleep(rng.uniform(0, 0.6 if from_the_start else longest_wait))
                process.kill()
                killed += process.wait() == -signal.SIGKILL
        return killed
