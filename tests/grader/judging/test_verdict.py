import re
from pathlib import Path

import numpy as np
import pytest

from noisepac_grader.checks.definition import is_sequential
from noisepac_grader.course import load_course
from noisepac_grader.judging.verdict import FALSE_REJECTION, MAX_TESTS, SequentialTest

CHECKS = [check for exercise in load_course().exercises for check in exercise.checks]
USED = {case["delta"] for check in CHECKS for case in check.cases if is_sequential(case)}


def rejection_rate(test, p):
    """Exactly, by following the chance of every number of failures through the real rule."""
    alive, rejected, trials = {0: 1.0}, 0.0, 0
    while alive:
        trials += 1
        counts = range(min(alive), max(alive) + 2)
        after = {f: alive.get(f, 0) * (1 - p) + alive.get(f - 1, 0) * p for f in counts}
        verdicts = {f: test.verdict(trials, f) for f in counts}
        rejected += sum(after[f] for f in counts if verdicts[f] is False)
        alive = {f: after[f] for f in counts if verdicts[f] is None}
    return rejected


@pytest.mark.parametrize("delta", sorted(USED | {0.01, 0.33, 0.45, 0.49, 0.499}))
def test_error_rates(delta):
    test = SequentialTest(delta)
    assert rejection_rate(test, delta) <= FALSE_REJECTION
    assert rejection_rate(test, delta / 2) < rejection_rate(test, delta)
    assert rejection_rate(test, 2 * delta) >= 0.99


def test_a_right_submission_fails_less_than_once_in_a_million():
    assert 0 < sum(check.chance_verdicts for check in CHECKS) < MAX_TESTS
    assert MAX_TESTS * FALSE_REJECTION <= 1e-6 * (1 + 1e-12)


def test_the_exact_rates_agree_with_simulation():
    test, rng = SequentialTest(0.2), np.random.default_rng(0)

    def rejects():
        failures = np.cumsum(rng.random(test.cap) < 0.3).tolist()
        return not next(v for t, f in enumerate(failures, 1) if (v := test.verdict(t, f)) is not None)

    assert np.mean([rejects() for _ in range(1500)]) == pytest.approx(rejection_rate(test, 0.3), abs=0.05)


def table_row(delta):
    test = SequentialTest(delta)
    quickest = next(t for t in range(1, test.cap) if test.verdict(t, 0))
    rates = f"{rejection_rate(test, delta):.1e} | {rejection_rate(test, 2 * delta):.2%}"
    return f"| {delta} | {quickest} | {test.cap} | {rates} |"


def test_the_table_in_the_docs():
    page = (Path(__file__).parents[3] / "docs/verdicts.md").read_text()
    assert re.findall(r"^\| 0\.\d.*", page, re.MULTILINE) == [*map(table_row, (0.05, 0.1, 0.2, 0.3, 0.4))]
