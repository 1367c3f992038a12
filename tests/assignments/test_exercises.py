import inspect
import math
import re
import runpy
from fractions import Fraction

import numpy as np
import pytest
from tests.commands import SOLUTIONS

from noisepac_assignments.common import scripts
from noisepac_assignments.common.answers import contrary, rounded
from noisepac_assignments.common.stage import bit_stage
from noisepac_assignments.lower_bound.checks import STORED, by_brute_force
from noisepac_grader.course import load_course

EXERCISES = load_course().exercises


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.id)
def test_the_handout_matches_the_starter_and_the_checks(exercise):
    shares = dict(re.findall(r"^\| `(\w+)` \| ([\d.]+)% \|", exercise.handout, re.MULTILINE))
    assert shares == {each.name: f"{100 * each.points / exercise.points:g}" for each in exercise.checks}
    solution = runpy.run_path(str(SOLUTIONS / f"{exercise.folder.name}.py"))
    for function, parameters in exercise.parameters.items():
        assert f"{function}({', '.join(parameters)})" in exercise.handout
        assert list(inspect.signature(solution[function]).parameters) == parameters
    assert ("warm-up" in exercise.title) == (exercise.order <= 5) == (exercise.points == 2)


def least_failure_by_margins(m, weight, eta):
    """Half the overlap of the two targets' laws of the vote margin, in whole numbers."""
    w, e = Fraction(str(weight)), Fraction(str(eta))
    steps = [w * e, 1 - w, w * (1 - e)]
    scale = math.lcm(*(step.denominator for step in steps))
    law = np.array([1], object)
    for _ in range(m):
        law = np.convolve(law, np.array([int(step * scale) for step in steps], object))
    return float(Fraction(sum(map(min, law, law[::-1])), 2 * scale**m))


@pytest.mark.parametrize(("m", "weight", "eta", "value"), STORED)
def test_the_stored_failure_probabilities(m, weight, eta, value):
    assert value == least_failure_by_margins(m, weight, eta)
    assert by_brute_force(m % 8, weight, eta) == pytest.approx(least_failure_by_margins(m % 8, weight, eta))


@pytest.mark.parametrize("behaviour", [contrary, rounded])
def test_the_extra_behaviours_are_legal(behaviour):
    rng = np.random.default_rng(0)
    for tau in 10 ** rng.uniform(-7, 0, 300):
        for truth in 0, 1, tau, min(1, 3 * tau), rng.random():
            assert abs(Fraction(behaviour(None, tau, truth)) - Fraction(truth)) <= Fraction(tau)


@pytest.mark.parametrize("epsilon", [0.001, 0.1, 0.3])
def test_supplied_learners_return_what_they_promise(epsilon):
    stage = bit_stage(np.random.default_rng(1), epsilon, also=(0.12,))
    for allowed in epsilon / 4, epsilon / 2, epsilon, 2 * epsilon, 1 / 8:
        assert stage.instance.error(stage.worst_allowed(allowed)) <= allowed
    assert stage.instance.error(stage.worst_allowed(epsilon)) > 0.9 * epsilon


@pytest.mark.parametrize(
    "name",
    [
        "adaptive_intervals",
        "adaptive_queries",
        "coin_query",
        "huge_support",
        "many_queries",
        "mixed_queries",
        "noisiest_queries",
        "one_query",
        "repeated_query",
        "threshold_queries",
    ],
)
def test_scripts_keep_to_their_stated_bounds(name):
    script = getattr(scripts, name)(np.random.default_rng(2), 0.2)
    assert all(script.stage.instance.error(h) > 0.2 for h in script.stage.bad)
    seen = set()
    for _ in range(20):
        asked = []
        script.play(lambda chi, multiple: asked.append((chi, multiple)) or 0)
        assert len(asked) <= script.queries
        assert min(multiple for _, multiple in asked) == 1
        seen.update(chi for chi, _ in asked)
    assert math.log(len(seen)) <= script.log_class_size
