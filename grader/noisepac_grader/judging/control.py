"""Tells a broken worker from a broken answer.

Once a student's code has run, nothing that the worker says about whose fault it was can be believed. So
before a failure counts, a fresh worker must get through an answer that is known to be right.
"""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

import numpy as np

from noisepac import (
    Conjunction,
    DecisionList,
    ExampleOracle,
    Instance,
    Literal,
    Rectangle,
    StatOracle,
    Uniform,
    UnlabeledOracle,
    compile_predicate,
)
from noisepac_grader.exercise import DEFAULT_CPU_SECONDS, DEFAULT_MEMORY_MB, Exercise
from noisepac_grader.judging.failures import TrialFailed
from noisepac_grader.judging.session import Session
from noisepac_grader.sandbox import Sandbox, SandboxFault
from noisepac_grader.submission import Submission

_ANSWER = b"""
def control(stat, ex, unlabeled, learner, values, table):
    x, b = ex.draw()
    X, y = ex.draw(3)
    sizes = [len(x), len(X), ex.tally(5)[2].sum(), ex.count(lambda x, b: x[0] == b, 7), len(unlabeled(9))]
    return [*sizes, stat(lambda x, b: x[1] and b, 0.1), learner(lambda v: v + 1), values, table.tolist()]
"""


def require_sound_worker(sandbox: Sandbox, exercise: Exercise) -> None:
    """Raises SandboxFault unless every kind of request and value crosses the channel intact."""
    z = Literal(0)
    instance = Instance(z, Uniform(2))
    oracles = StatOracle(instance), ExampleOracle(instance, seed=0), UnlabeledOracle(instance.distribution, 0)
    concepts = z, Conjunction([~z]), DecisionList([(z, 0)], 1), Rectangle([0], [1])
    values = [*concepts, compile_predicate(lambda x, b: x[1] != b, 2), {"set": {1}}, 0.5, None]

    submission = Submission({"control.py": _ANSWER})
    usual = replace(
        exercise, parameters={"control": []}, cpu_seconds=DEFAULT_CPU_SECONDS, memory_mb=DEFAULT_MEMORY_MB
    )
    (program,) = submission.programs(usual.functions, "")
    with closing(Session(sandbox, submission, program, usual)) as session:
        try:
            session.begin(0)
            found = session.call("control", [*oracles, _learner, values, np.eye(2)])
        except TrialFailed as failure:
            raise SandboxFault(f"The worker fails on a right answer: {failure.seen}") from None
    if found != [2, 3, 5, 7, 9, 0.25, 11, values, [[1, 0], [0, 1]]]:
        raise SandboxFault(f"The worker garbles a right answer: it returned {found}.")


def _learner(function: Callable[[int], object]) -> object:
    return function(10)
