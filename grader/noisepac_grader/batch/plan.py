"""Everything that one run works from, read and checked before any grading starts."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from noisepac_grader.batch import folder as names
from noisepac_grader.batch.conditions import conditions
from noisepac_grader.batch.folder import Folder
from noisepac_grader.batch.late import days_late
from noisepac_grader.batch.overrides import Overrides, read_overrides
from noisepac_grader.batch.roll import Student, build_roll
from noisepac_grader.batch.secret import ensure_secret, read_secret
from noisepac_grader.batch.store import State, has_records
from noisepac_grader.checks.seeds import Seeds
from noisepac_grader.course import Course, load_course
from noisepac_grader.errors import BadInput
from noisepac_grader.exercise import Exercise, installed_folders
from noisepac_grader.lms.downloads.model import Download
from noisepac_grader.lms.downloads.source import Source
from noisepac_grader.lms.downloads.survey import survey
from noisepac_grader.lms.gradebooks.formats import read_gradebook
from noisepac_grader.lms.gradebooks.model import Gradebook


@dataclass(frozen=True)
class Plan:
    folder: Folder
    state: State
    course: Course
    seeds: Seeds
    download: Download
    gradebook: Gradebook | None
    overrides: Overrides
    students: list[Student]
    _known: dict[tuple[str, float], tuple[Exercise, str]] = field(default_factory=dict)

    @cached_property
    def replay_course_file(self) -> str:
        """The course file's name, if students need the file to find an exercise."""
        outside = {each.folder for each in self.course.exercises} - set(installed_folders().values())
        return self.course.file.name if outside and self.course.file else ""

    def exercises_for(self, hand_in_key: str) -> list[tuple[Exercise, str]]:
        """Each exercise with any time won on appeal, and the checksum of its conditions."""
        factors = self.state.time_factors.get(hand_in_key, {})
        return [self._timed(exercise, factors.get(exercise.id, 1)) for exercise in self.course.exercises]

    def _timed(self, exercise: Exercise, factor: float) -> tuple[Exercise, str]:
        if (exercise.id, factor) not in self._known:
            timed = replace(exercise, cpu_seconds=exercise.cpu_seconds * factor)
            self._known[exercise.id, factor] = timed, conditions(timed, self.seeds)
        return self._known[exercise.id, factor]


def make_plan(
    folder: Folder, state: State, source: Source, only: tuple[str, ...], secret: Path | None
) -> Plan:
    files = {name: Path(value) for name, value in state.options.items() if name != "column"}
    for name, file in files.items():
        if not file.exists():
            raise BadInput(f"the last run's --{name} {file} is gone; give --{name} again, or --forget")
        if any(file.is_relative_to((folder.path / output).resolve()) for output in names.GENERATED):
            raise BadInput(f"the {name} {file} would be overwritten by this batch; use a copy kept elsewhere")
    course = _course(files.get("course"), only, state.exercises)
    overrides_file = files.get("overrides", folder.path / names.OVERRIDES)
    has_overrides = "overrides" in files or overrides_file.exists()
    overrides = read_overrides(overrides_file, course) if has_overrides else Overrides()
    gradebook = None
    if "gradebook" in files:
        gradebook = read_gradebook(files["gradebook"], state.options.get("column"), course.title)
    elif "column" in state.options:
        raise BadInput("--column names a column of the gradebook, so it needs --gradebook")
    ours = [
        folder.path,
        *files.values(),
        *filter(None, [secret]),
        *(each.folder for each in course.exercises),
    ]
    download = survey(source, ours)
    students = build_roll(download, gradebook, overrides)
    for student in students:
        if course.late and (handed_in := student.handed_in):
            days_late(course.late, handed_in)  # refuses now what would be refused after the grading
    return Plan(folder, state, course, _seeds(folder, secret), download, gradebook, overrides, students)


def _course(file: Path | None, only: tuple[str, ...], earlier: list[str]) -> Course:
    """`only` never takes away an exercise that the folder has marks for: that would change every total."""
    if only and set(earlier) - set(only):
        still_there = {exercise.id for exercise in load_course(file).exercises}
        only += tuple(name for name in earlier if name in still_there)
    return load_course(file, only)


def _seeds(folder: Folder, shared: Path | None) -> Seeds:
    own = folder.path / names.SECRET
    if shared is None:
        if not own.exists() and has_records(folder):
            raise BadInput(
                f"{own} is missing, and another secret would give other trials. Restore it, "
                "or give --secret with a new file's name to regrade everyone"
            )
        return ensure_secret(own)
    if own.exists():
        if not shared.exists() or read_secret(shared) != read_secret(own):
            raise BadInput(f"this folder is graded with the secret in {own}, not {shared}; use another --out")
        return read_secret(own)
    ensure_secret(shared)
    with folder.replacing(own, durable=True) as stream:
        Path(stream.name).chmod(0o600)
        stream.write(shared.read_bytes())
    return read_secret(own)
