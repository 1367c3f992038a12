"""Whether the checks treat a known answer as they should."""

from dataclasses import dataclass

from noisepac_grader.checks.seeds import Seeds
from noisepac_grader.grading import Grader
from noisepac_grader.results import Outcome
from noisepac_grader.submission import from_files
from noisepac_grader.validation.answers import KnownAnswer


@dataclass(frozen=True)
class Finding:
    problem: str = ""
    caught_by: str = ""
    hinted: bool = False


def try_answer(grader: Grader, answer: KnownAnswer, seed: str) -> Finding:
    grader.seeds = Seeds.practice(seed)
    submission = from_files({"answer.py": answer.source.encode()})
    caught: list[Finding] = []
    for check in answer.exercise.checks:
        result = grader.run_check(submission, answer.exercise, check)
        told = f"{check.name}: {result.outcome}. {result.message}"
        if result.score is None or (answer.is_right and (result.message or result.hint)):
            return Finding(f"{told}\n{result.traceback}".strip())
        if result.outcome == Outcome.PASSED:
            if answer.earns_nothing:
                return Finding(f"it passed {check.name}, but should earn nothing")
            continue
        caught.append(Finding(caught_by=f"{check.name}: {result.outcome}", hinted=bool(result.hint)))
        if answer.hint in f"{result.hint}\n{result.message}" and not answer.earns_nothing:
            return caught[-1]
    if answer.is_right or answer.earns_nothing:
        return caught[0] if caught else Finding()
    return Finding(f"caught, but never told {answer.hint!r}" if caught else "it earned full marks")
