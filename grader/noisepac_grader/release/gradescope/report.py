"""A result in the form of Gradescope's results.json. Every format is `text`, so nothing is rendered.

Gradescope has no way to say "no grade": a result must have a score, and a missing result counts as 0.
So a check that was not graded has no score, the page says so first, and a total that would be 0 is -1.
"""

from pathlib import Path
from typing import Any

import msgspec

from noisepac_grader.grading import versions
from noisepac_grader.release.gradescope.lateness import Lateness
from noisepac_grader.release.gradescope.schedule import Progress
from noisepac_grader.release.portable import COURSE_NAME, WORK
from noisepac_grader.reports.terminal import explanation, replay_command
from noisepac_grader.results import CheckResult
from noisepac_grader.text import plain

NOT_GRADED = "NOT GRADED"
NO_GRADE = -1
_WHAT_TO_DO = "If you can put it right, hand in again. If not, tell the course staff."


def nothing_graded(reason: str) -> bytes:
    lines = [f"{NOT_GRADED}. The score {NO_GRADE} stands for no grade.", reason, _WHAT_TO_DO]
    return _encoded(NO_GRADE, lines, tests=[], extra_data={"complete": False})


def results_json(progress: Progress, late: Lateness, seconds: float) -> bytes:
    checks = list(progress.checks.values())
    score = round(sum(check.score or 0 for check in checks) * (1 - late.percent / 100), 6)
    lines = []
    if waiting := [check for check in checks if check.score is None]:
        worth, most = (round(sum(check.max_score for check in each), 2) for each in (waiting, checks))
        score, meaning = (score, "counts only the others") if score else (NO_GRADE, "stands for no grade")
        lines = [
            f"{NOT_GRADED}: {len(waiting)} of {len(checks)} checks, worth {worth:g} of {most:g} "
            f"points. They have not failed, and the score {round(score, 2):g} {meaning}.",
            f"Each of them says why below. {_WHAT_TO_DO}",
        ]
    notes = [*progress.notes, *(note for check in checks for note in check.notes)]
    lines += [late.note, *(f"Note: {' '.join(note.split())}" for note in dict.fromkeys(notes))]
    if any(check.replay for check in checks):
        lines.append(f"A Replay command steps through that trial. Run it in your {WORK} folder.")
    tests = [_test(f"{exercise.id}: {check.name}", check) for (exercise, _), check in progress.checks.items()]
    facts = {"complete": not waiting, "confinement": progress.confinement, "versions": versions()}
    return _encoded(score, lines, tests=tests, execution_time=round(seconds), extra_data=facts)


def _test(name: str, check: CheckResult) -> dict[str, Any]:
    test = {
        "status": "passed" if check.status == "passed" else "failed",
        "output": explanation(check, replay_command(".", Path(COURSE_NAME))),
    }
    if check.score is None:
        return test | {"name": f"{NOT_GRADED}: {name}"}
    marks = {"score": round(check.score, 4), "max_score": round(check.max_score, 4)}
    return test | {"name": f"{name}: {check.outcome}"} | marks


def _encoded(score: float, lines: list[str], **fields: Any) -> bytes:
    formats = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")
    output = plain("\n".join(filter(None, lines)))
    return msgspec.json.encode(
        {"score": score, "output": output, **formats, "stdout_visibility": "hidden", **fields}
    )
