"""From the trials of a check to what the student reads."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Any

from noisepac_grader.checks.definition import Case, Check, describe_case, is_sequential
from noisepac_grader.exercise import Exercise
from noisepac_grader.judging.trial import TrialResult
from noisepac_grader.results import CheckResult, Histogram, Outcome

_BINS_WITHIN_LIMIT = 2
_BINS = 8
_MAX_OUTPUT = 1500


@dataclass(frozen=True)
class CaseRun:
    case: Case
    results: list[TrialResult]
    passed: bool

    @property
    def failures(self) -> list[TrialResult]:
        return [result for result in self.results if result.outcome != Outcome.PASSED]


def check_result(exercise: Exercise, check: Check, outcome: Outcome, **details: Any) -> CheckResult:
    worth = round(exercise.points_for(check), 9)
    score = (worth if outcome == Outcome.PASSED else 0.0) if outcome.gives_marks else None
    return CheckResult(
        name=check.name,
        promise=check.promise,
        status=outcome.status,
        outcome=outcome,
        score=score,
        max_score=worth,
        **details,
    )


def summarise(exercise: Exercise, check: Check, runs: list[CaseRun], notes: list[str]) -> CheckResult:
    details: dict[str, Any] = {
        "trials": sum(len(run.results) for run in runs),
        "failures": sum(len(run.failures) for run in runs),
        "notes": notes,
    }
    if not (last := runs[-1]).passed:
        shown = _most_telling(last.failures)
        details |= _evidence(shown) | {"hint": shown.hint, "histogram": _histogram(last.results)}
        return check_result(exercise, check, shown.outcome, message=_message(last, shown), **details)
    # Wrong answers within delta are what the exercise allows. Anything else is worth knowing about.
    if odd := [result for run in runs for result in run.failures if result.outcome != Outcome.WRONG_ANSWER]:
        shown = _most_telling(odd)
        message = (
            f"Passed, but {len(odd)} of {details['trials']} trials ended badly ({shown.outcome}). "
            f"{shown.seen}"
        )
        details |= _evidence(shown) | {"message": message}
    return check_result(exercise, check, Outcome.PASSED, **details)


def _most_telling(failures: list[TrialResult]) -> TrialResult:
    """The failure that ended the check, or the smallest of the commonest kind."""
    if failures[-1].ends_check:
        return failures[-1]
    outcome = Counter(result.outcome for result in failures).most_common(1)[0][0]
    alike = [result for result in failures if result.outcome == outcome]
    hint = Counter(result.hint for result in alike).most_common(1)[0][0]
    return min((result for result in alike if result.hint == hint), key=lambda result: result.size)


def _evidence(shown: TrialResult) -> dict[str, Any]:
    return {
        "instance": shown.instance,
        "traceback": shown.traceback,
        "output": shown.output[-_MAX_OUTPUT:],
        "replay": shown.id.token,
    }


def _message(run: CaseRun, shown: TrialResult) -> str:
    if shown.ends_check or len(run.results) == 1:
        return shown.seen
    trials, delta = len(run.results), run.case.get("delta", 0)
    allowed = (
        f"delta = {delta:g} allows about {delta * trials:.0f}" if is_sequential(run.case) else "none may"
    )
    setting = f" ({describe_case(run.case)})" if run.case else ""
    return f"{len(run.failures)} of {trials} trials failed{setting}; {allowed}.\n{shown.seen}"


def _histogram(results: list[TrialResult]) -> Histogram | None:
    """Of the measure that failed, on the scale of its limit. The last bin is open-ended."""
    measured = [result.measure for result in results if result.measure]
    failed = next((each for each in measured if each.value > each.limit > 0), None)
    if failed is None:
        return None
    alike = [each for each in measured if each.name == failed.name and each.limit > 0]
    counts = [0] * _BINS
    for each in alike:
        place = min(each.value / each.limit * _BINS_WITHIN_LIMIT * (1 - 1e-9), _BINS)
        counts[max(0, math.ceil(place) - 1)] += 1
    if len({each.limit for each in alike}) > 1:  # no one limit to draw, so plot the ratio to it
        name = f"{failed.name} / {failed.limit_name}"
        return Histogram(name, "limit", 1, 1 / _BINS_WITHIN_LIMIT, counts, _BINS_WITHIN_LIMIT)
    width = failed.limit / _BINS_WITHIN_LIMIT
    return Histogram(failed.name, failed.limit_name, failed.limit, width, counts, _BINS_WITHIN_LIMIT)
