"""Runs one check on one answer: its cases in order, each until there is a verdict."""

from collections.abc import Callable

from noisepac import watching
from noisepac_grader.checks.definition import Case, Check, is_sequential
from noisepac_grader.checks.seeds import Seeds, TrialId
from noisepac_grader.exercise import Exercise
from noisepac_grader.judging.failures import TrialFailed
from noisepac_grader.judging.feedback import CaseRun
from noisepac_grader.judging.session import Session
from noisepac_grader.judging.trial import Trial, TrialResult
from noisepac_grader.judging.verdict import SequentialTest
from noisepac_grader.results import Outcome

_TRIALS_FOR_FEEDBACK = 16


def run_trial(session: Session, exercise: Exercise, check: Check, trial_id: TrialId) -> TrialResult:
    trial = Trial(session, exercise, trial_id)
    try:
        with watching(session.watcher):
            session.begin(trial_id.stream("student") % 2**63)
            check.body(trial, **check.cases[trial_id.case])
    except TrialFailed as failure:
        return trial.result(failure)
    return trial.result(None)


def run_cases(session: Session, exercise: Exercise, check: Check, seeds: Seeds) -> list[CaseRun]:
    """Every case has its own test, because PAC learning promises something on every instance."""
    runs = []
    for index, case in enumerate(check.cases):
        run = lambda number: run_trial(
            session, exercise, check, seeds.trial(exercise.id, check.name, index, number)
        )
        runs.append(_sequential(run, case) if is_sequential(case) else _exact(run, case, check.trials))
        if not runs[-1].passed:
            break
    return runs


def _sequential(run: Callable[[int], TrialResult], case: Case) -> CaseRun:
    test = SequentialTest(case["delta"])
    results: list[TrialResult] = []
    failures = 0
    while True:
        results.append(result := run(len(results)))
        failures += result.outcome != Outcome.PASSED
        verdict = False if result.ends_check else test.verdict(len(results), failures)
        if verdict is not None:
            return CaseRun(case, results, verdict)


def _exact(run: Callable[[int], TrialResult], case: Case, trials: int) -> CaseRun:
    results = []
    for number in range(trials):
        results.append(run(number))
        if results[-1].outcome != Outcome.PASSED:
            break
    else:
        return CaseRun(case, results, passed=True)
    # One failure settles it. A few more trials give a histogram, and often a smaller instance.
    while (
        results[-1].outcome in (Outcome.PASSED, Outcome.WRONG_ANSWER) and len(results) < _TRIALS_FOR_FEEDBACK
    ):
        if (result := run(len(results))).ends_check:
            break
        results.append(result)
    return CaseRun(case, results, passed=False)
