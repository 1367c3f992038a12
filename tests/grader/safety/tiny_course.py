"""A course of two quick exercises, and ways to grade code on it."""

import hashlib
import os
import sys
import textwrap
from contextlib import contextmanager
from dataclasses import replace
from unittest import mock

from tests.commands import write

from noisepac_grader.checks.seeds import Seeds
from noisepac_grader.course import load_course
from noisepac_grader.grading import Grader
from noisepac_grader.sandbox import Sandbox
from noisepac_grader.submission.submission import from_files

RIDDLE = '''
from noisepac import Budget, Conjunction, Instance, Literal, Uniform
from noisepac_grader.checks import check

def learner(function, argument):
    return function(argument)

@check(trials=3)
def finds_it(trial):
    """Finds the hidden literal."""
    target = Literal(int(trial.rng.integers(16)), bool(trial.rng.integers(2)))
    instance = Instance(Conjunction([target]), Uniform(16))
    stat = trial.stat(instance, "exact", Budget(queries=100))
    ex = trial.examples(instance, 0.2, Budget(examples=10_000))
    h = trial.call("solve", stat, ex, learner, returns=Conjunction)
    trial.require_error(h, instance, 0.1)
    trial.require("size", len(h), "the limit", 1)
'''
# The points are powers of two, so the mark tells which checks passed.
PARITY = "from noisepac_grader.checks import check\n" + "".join(
    f'''
@check({2**bit}, trials=1)
def bit_{bit}(trial):
    """Picks an even number."""
    if (number := trial.call("pick", returns=int) + trial.call("pick", returns=int)) % 2:
        trial.fail(f"{{number}} is odd.")
'''
    for bit in range(6)
)
SECRET = hashlib.sha256(b"tiny course").digest()
SEEDS = Seeds.secret(SECRET)
FILES = {
    "riddle/checks.py": RIDDLE,
    "riddle/handout.md": "# Riddle",
    "riddle/starter.py": "def solve(stat, ex, learner):\n    raise NotImplementedError\n",
    "parity/checks.py": PARITY,
    "parity/handout.md": "# Parity",
    "parity/starter.py": "def pick():\n    raise NotImplementedError\n",
    "course.toml": '[[exercise]]\nfolder = "riddle"\n[[exercise]]\nfolder = "parity"\n',
    "backwards.toml": '[[exercise]]\nfolder = "parity"\n[[exercise]]\nfolder = "riddle"\n',
    "secret.txt": f"noisepac-secret 1 {SECRET.hex()}\n",
}

HELPERS = """
import os, sys
from noisepac import Conjunction, Literal, literals
WRONG = Conjunction([])
def honest(stat):
    return next(Conjunction([z]) for z in literals(16) if stat(lambda x, b: z(x) != b, 0.1) < 0.2)
"""


def answer(body, top=""):
    """A file whose `solve` runs `body`, and then gives the right answer unless it has returned."""
    body = textwrap.indent(textwrap.dedent(body), "    ")
    return (
        f"{HELPERS}{textwrap.dedent(top)}\ndef solve(stat, ex, learner):\n{body}\n    return honest(stat)\n"
    )


class Desk:
    def __init__(self, folder):
        self.folder = write(folder, FILES)
        self.course = load_course(folder / "course.toml")
        self.riddle, self.parity = self.course.exercises
        self.grader = Grader(self.course, SEEDS)

    def check(self, body, top="", files=None, grader=None, **limits):
        """The result of the riddle's one check."""
        submission = from_files({"answer.py": answer(body, top).encode(), **(files or {})})
        exercise = replace(self.riddle, **limits)
        return (grader or self.grader).run_check(submission, exercise, exercise.checks[0])

    @contextmanager
    def grader_with(self, change):
        """A grader whose workers have had `change` run on them. Users have no such hook."""
        name = f"changed_{os.urandom(4).hex()}"
        imports = (
            "from noisepac_grader.worker import library, link, main, stubs, values\nserve = main.serve\n"
        )
        write(self.folder / "entries", {f"{name}.py": imports + textwrap.dedent(change)})
        with mock.patch.object(sys, "path", [*sys.path, str(self.folder / "entries")]):
            sandbox = Sandbox(required=True, entry=f"{name}:serve")
        with Grader(self.course, SEEDS, sandbox) as grader:
            yield grader
