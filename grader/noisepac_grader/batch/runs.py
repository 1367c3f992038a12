"""The two things a TA does: grade the class, and rerun one student."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from noisepac_grader.batch.folder import STATE, Folder, locked_folder
from noisepac_grader.batch.plan import make_plan
from noisepac_grader.batch.publish import Publication, publish
from noisepac_grader.batch.regrade import one_per_hand_in, regrade
from noisepac_grader.batch.roll import find
from noisepac_grader.batch.store import State, load_state, save_state
from noisepac_grader.course import load_course
from noisepac_grader.errors import BadInput, NotGraded
from noisepac_grader.lms.downloads.source import open_source

# Is given the hand-ins as they finish and their number, and passes them on.
Progress = Callable[[Iterator[bool], int], Iterable[bool]]


@dataclass(frozen=True)
class Request:
    download: Path
    out: Path
    options: dict[str, str]  # course, gradebook, column and overrides, where given
    only: tuple[str, ...] = ()
    secret: Path | None = None
    jobs: int | None = None
    regrade_all: bool = False
    replace_grades: bool = False
    forget: bool = False


@dataclass(frozen=True)
class Summary:
    lms: str
    ran: int
    reused: int
    publication: Publication


def grade_class(request: Request, progress: Progress) -> Summary:
    with open_source(request.download) as source, _working_in(request.out) as folder:
        state = load_state(folder)
        if request.forget:
            state.options, state.exercises = {}, []
        _refuse_another_assignment(request, state)
        kept = {
            name: value for name, value in state.options.items() if name not in (*request.options, "download")
        }
        state.options = kept | request.options | {"download": str(request.download.resolve())}
        plan = make_plan(folder, state, source, request.only, request.secret)
        state.exercises = [exercise.id for exercise in plan.course.exercises]
        save_state(folder, state)
        hand_ins = one_per_hand_in(plan.students)
        forced = (request.only or state.exercises) if request.regrade_all else ()
        ran = sum(progress(regrade(plan, hand_ins, forced, request.jobs), len(hand_ins)))
        notes = [f"As in the last run: --{name} {value}" for name, value in kept.items()]
        if request.only and (others := [name for name in state.exercises if name not in request.only]):
            notes.append(f"The totals still include {', '.join(others)}; --forget leaves them out.")
        return Summary(
            plan.download.lms, ran, len(hand_ins) - ran, publish(plan, request.replace_grades, notes)
        )


def _refuse_another_assignment(request: Request, state: State) -> None:
    """Last week's overrides, options and exercises must not reach this week's grades."""
    if not state.exercises or state.options.get("download") == str(request.download.resolve()):
        return
    course = request.options.get("course") or state.options.get("course")
    if request.only or course != state.options.get("course"):
        wanted = request.only or [each.id for each in load_course(Path(course or "")).exercises]
        if set(wanted).isdisjoint(state.exercises):
            raise BadInput(
                f"{request.out} holds the grades of another assignment ({', '.join(state.exercises)}); "
                "give this one an --out of its own"
            )


def rerun_student(
    out: Path, wanted: str, only: tuple[str, ...], time_factor: float | None
) -> tuple[str, Summary]:
    """Grades one hand-in again as the last batch did, and returns the student's id with the outcome."""
    if not (out / STATE).is_dir():
        raise BadInput(f"no batch has run in {out}; give the batch's --out")
    with _working_in(out) as folder:
        state = load_state(folder)
        if "download" not in state.options:
            raise BadInput(f"no batch has graded anything in {out}; run the batch first")
        if unknown := [name for name in only if name not in state.exercises]:
            raise BadInput(f"{out} has no exercise {unknown[0]!r}; choose from {', '.join(state.exercises)}")
        with open_source(Path(state.options["download"])) as source:
            plan = make_plan(folder, state, source, tuple(state.exercises), None)
            found = next(find(plan.students, [wanted]))
            if len(found) != 1:
                raise BadInput(
                    f"{len(found) or 'no'} students have the id {wanted!r}; use the id in grades.csv"
                )
            if not (hand_ins := one_per_hand_in(found)):
                raise BadInput(
                    f"{wanted} has nothing to grade. {found[0].unmatched or 'Nothing was handed in.'}"
                )
            forced = only or state.exercises
            if time_factor is not None:
                state.time_factors.setdefault(next(iter(hand_ins)), {}).update(
                    dict.fromkeys(forced, time_factor)
                )
                save_state(folder, state)
            ran = sum(regrade(plan, hand_ins, forced, jobs=1))
            return found[0].person.id, Summary(plan.download.lms, ran, 0, publish(plan, False, []))


@contextmanager
def _working_in(out: Path) -> Iterator[Folder]:
    try:
        with locked_folder(out) as folder:
            yield folder
    except OSError as error:
        raise NotGraded(
            f"{error}. Finished results are kept; put this right and run the command again."
        ) from error
