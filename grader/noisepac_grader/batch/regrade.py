"""Grades what has changed, on all cores, and saves each result as it arrives."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property

from noisepac_grader import pool
from noisepac_grader.batch.plan import Plan
from noisepac_grader.batch.roll import Student
from noisepac_grader.batch.similarity import signature
from noisepac_grader.batch.store import Graded, Record, Status, load_record, save_record
from noisepac_grader.errors import Unreadable
from noisepac_grader.exercise import Exercise
from noisepac_grader.grading import Grader
from noisepac_grader.lms.downloads.source import read_entries
from noisepac_grader.submission import Missing, Submission, from_files

# Each process starts its own sandbox, which costs as much as a few checks.
_CHECKS_WORTH_A_PROCESS = 16


@dataclass(frozen=True)
class _Update:
    record: Record | None  # None if the stored one still stands
    ran: bool = False


class _Desk:
    """One process's tools. It starts a grader only when a submission needs one."""

    def __init__(self, plan: Plan, stack: ExitStack) -> None:
        self._plan, self._stack = plan, stack

    @cached_property
    def grader(self) -> Grader:
        return self._stack.enter_context(Grader(self._plan.course, self._plan.seeds))


def one_per_hand_in(students: Sequence[Student]) -> dict[str, Student]:
    return {each.hand_in.key: each for each in students if each.hand_in and not each.unmatched}


def regrade(
    plan: Plan, hand_ins: dict[str, Student], forced: Collection[str], jobs: int | None
) -> Iterator[bool]:
    """Yields once for each hand-in, whether it had to be run. `forced` exercises run even if unchanged."""

    @contextmanager
    def open_desk() -> Iterator[_Desk]:
        with ExitStack() as stack:
            yield _Desk(plan, stack)

    def work(desk: _Desk, key: str) -> _Update:
        stored = load_record(plan.folder, key)
        try:
            return _update(plan, desk, stored, hand_ins[key], forced)
        except Unreadable as error:
            return _stopped(stored, Status.UNREADABLE, str(error))

    checks = len(hand_ins) * sum(len(exercise.checks) for exercise in plan.course.exercises)
    jobs = min(jobs or checks // _CHECKS_WORTH_A_PROCESS, pool.available_cores())
    plan.exercises_for("")  # worked out once, before the fork
    with closing(pool.run(open_desk, work, list(hand_ins), jobs)) as finished:
        for key, update in finished:
            if isinstance(update, pool.Lost):
                update = _stopped(load_record(plan.folder, key), Status.FAULT, update.reason)
            if update.record:
                save_record(plan.folder, key, update.record)
            yield update.ran


def _stopped(record: Record, status: Status, reason: str) -> _Update:
    return _Update(Record(graded=record.graded, problem=(status, f"{reason.rstrip('.')}.")), ran=True)


def _update(plan: Plan, desk: _Desk, stored: Record, student: Student, forced: Collection[str]) -> _Update:
    if student.hand_in is None or student.attempt is None:
        reason = "the download does not show which attempt is the last"
        return _stopped(stored, Status.AMBIGUOUS, reason)
    files, notes = read_entries(plan.download.source, student.attempt.entries)
    submission = from_files(files)

    def stands(exercise: Exercise, conditions: str) -> bool:
        old = stored.graded.get(exercise.id)
        return old is not None and (old.digest, old.conditions) == (submission.digest, conditions)

    due = {
        exercise.id: (exercise, conditions)
        for exercise, conditions in plan.exercises_for(student.hand_in.key)
        if exercise.id in forced or not stands(exercise, conditions)
    }
    if not due and stored.digest == submission.digest and not stored.failed:
        return _Update(None)
    record = Record(graded=dict(stored.graded), digest=submission.digest, notes=notes + submission.notes)
    if not due:
        return _Update(record)
    result = desk.grader.grade(submission, [exercise for exercise, _ in due.values()])
    for outcome in result.exercises:
        exercise, conditions = due[outcome.id]
        if outcome.score is None:
            record.failed[outcome.id] = outcome
        else:
            record.graded[outcome.id] = Graded(
                digest=submission.digest,
                conditions=conditions,
                result=outcome,
                confinement=result.confinement,
                versions=result.versions,
                handed_in=student.handed_in,
                signature=_signature(submission, exercise),
            )
    return _Update(record, ran=True)


def _signature(submission: Submission, exercise: Exercise) -> bytes:
    with suppress(Missing):
        return signature(
            submission.programs(exercise.functions, exercise.starter)[0].code(), exercise.starter
        )
    return b""
