"""One student's marks: the stored results, the overrides and the late penalty, added up."""

from dataclasses import dataclass, field
from datetime import datetime

from noisepac_grader.batch.late import days_late, percent_lost
from noisepac_grader.batch.plan import Plan
from noisepac_grader.batch.roll import Student
from noisepac_grader.batch.store import Graded, Record, Status
from noisepac_grader.results import ExerciseResult, Outcome


@dataclass
class Marks:
    status: Status
    maximum: float
    scores: dict[str, float | None]  # by exercise and by part marked by hand
    total: float | None = None
    days_late: int = 0
    penalty: float = 0
    outdated: bool = False  # some marks are from an earlier run, as the latest gave none
    for_other_files: bool = False  # and that run graded another version of the submission
    attention: list[str] = field(default_factory=list)


def usable_results(plan: Plan, record: Record) -> dict[str, Graded]:
    stored = ((record.graded.get(exercise.id), exercise.points) for exercise in plan.course.exercises)
    return {
        each.result.id: each for each, points in stored if each and abs(each.result.max_score - points) < 1e-6
    }


def add_up(plan: Plan, student: Student, record: Record) -> Marks:
    points = {exercise.id: exercise.points for exercise in plan.course.exercises} | plan.overrides.parts
    by_hand = student.override.scores
    graded = {name: each for name, each in usable_results(plan, record).items() if name not in by_hand}
    scores = {name: graded[name].result.score if name in graded else by_hand.get(name) for name in points}
    marks = Marks(Status.GRADED, round(sum(points.values()), 6), scores)
    lacking = [name for name, score in scores.items() if score is None]
    if student.unmatched or lacking:
        marks.status, marks.attention = _why_ungraded(plan, student, record, lacking)
        return marks

    handed_in = student.handed_in
    for exercise, conditions in plan.exercises_for(student.hand_in.key if student.hand_in else ""):
        if (each := graded.get(exercise.id)) is None:
            continue
        if (each.digest, each.conditions) != (record.digest, conditions) or exercise.id in record.failed:
            marks.outdated = True
        if each.digest != record.digest:
            marks.for_other_files, handed_in = True, student.override.submitted or each.handed_in
    if marks.outdated:
        causes = _failures(record, list(graded)) or [
            "The checks or limits have changed; run the batch again."
        ]
        marks.attention += ["The marks of an earlier run are kept.", *causes]
    marks.attention += _oddities(student, [each.result for each in graded.values()])
    earned = sum(score or 0 for score in scores.values())
    _apply_late_rule(plan, student, handed_in, earned, marks)
    marks.total = max(0.0, round(earned - marks.penalty + student.override.adjustment, 6))
    return marks


def _why_ungraded(
    plan: Plan, student: Student, record: Record, lacking: list[str]
) -> tuple[Status, list[str]]:
    if student.unmatched:
        return Status.UNMATCHED, [student.unmatched]
    to_give = [f"The overrides have no mark for {', '.join(lacking)}."]
    if student.hand_in is None:
        return Status.NOT_SUBMITTED, to_give if student.override.scores else []
    if all(name in plan.overrides.parts for name in lacking):
        return Status.AWAITING_MARKS, to_give
    if record.problem:
        return record.problem[0], _failures(record, lacking) + _attempts(student)
    outcomes = {
        check.outcome for name in lacking if name in record.failed for check in record.failed[name].checks
    }
    if not outcomes:
        return Status.PENDING, ["Run the batch again."]
    return Status.FAULT if Outcome.FAULT in outcomes else Status.AMBIGUOUS, _failures(record, lacking)


def _failures(record: Record, exercises: list[str]) -> list[str]:
    if record.problem:
        return [record.problem[1]]
    return [
        f"{name}: {next((c.message for c in result.checks if not c.outcome.gives_marks), 'no marks')}"
        for name, result in record.failed.items()
        if name in exercises
    ]


def _oddities(student: Student, results: list[ExerciseResult]) -> list[str]:
    """Marks that stand, but that a TA may want to look at before the student does."""

    def with_outcome(outcome: Outcome) -> list[str]:
        return [result.id for result in results if any(check.outcome is outcome for check in result.checks)]

    found = []
    if slow := with_outcome(Outcome.TIMEOUT):
        found.append(f"Ran out of time in {', '.join(slow)}.")
    if missing := with_outcome(Outcome.MISSING):
        if earlier := _attempts(student):
            found += [f"No answer was found for {', '.join(missing)}.", *earlier]
        elif len(missing) == len(results):
            found.append("No answer to any exercise was found: is it the wrong file?")
    return found


def _attempts(student: Student) -> list[str]:
    attempts = student.hand_in.attempts if student.hand_in else ()
    if len(attempts) < 2:
        return []
    listed = ", ".join(
        f"{number} ({attempt.entries[0][0] if attempt.entries else 'no files'})"
        for number, attempt in enumerate(attempts, 1)
    )
    return [f"The attempts are {listed}."]


def _apply_late_rule(
    plan: Plan, student: Student, handed_in: datetime | None, earned: float, marks: Marks
) -> None:
    if not (late := plan.course.late) or not student.attempt:
        return
    if handed_in:
        marks.days_late = days_late(late, handed_in, student.override.extension_days)
        marks.penalty = round(earned * percent_lost(late, marks.days_late) / 100, 6)
    elif student.attempt.marked_late or plan.download.lms != "Canvas":
        seen = (
            "Canvas says it is late, but not how late"
            if student.attempt.marked_late
            else "Its time is unknown"
        )
        marks.attention.append(f"{seen}, so nothing is deducted; give `submitted` in the overrides.")
