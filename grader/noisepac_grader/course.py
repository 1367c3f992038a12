"""The course file: which exercises count, for how many points, under which limits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from noisepac_grader.errors import BadInput
from noisepac_grader.exercise import (
    DEFAULT_MEMORY_MB,
    Exercise,
    exercise_id,
    installed_folders,
    load_exercise,
)
from noisepac_grader.judging.verdict import MAX_TESTS

Seconds = Annotated[float, Meta(gt=0, le=3600)]
Megabytes = Annotated[int, Meta(ge=256, le=1 << 20)]


class Late(Struct, frozen=True, forbid_unknown_fields=True):
    due: datetime
    percent_per_day: Annotated[float, Meta(ge=0, le=100)]
    grace_minutes: Annotated[float, Meta(ge=0, le=1e6)] = 0


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    cpu_seconds: Seconds | None = None
    memory_mb: Megabytes = DEFAULT_MEMORY_MB


class Entry(Struct, forbid_unknown_fields=True):
    id: str | None = None
    folder: str | None = None
    points: Annotated[float, Meta(ge=0, le=1e6)] | None = None
    cpu_seconds: Seconds | None = None
    memory_mb: Megabytes | None = None


class CourseFile(Struct, forbid_unknown_fields=True):
    format: Literal[1] = 1
    title: str = "noisepac"
    limits: Limits = Limits()
    late: Late | None = None
    exercise: list[Entry] = []


@dataclass(frozen=True)
class Course:
    title: str
    exercises: tuple[Exercise, ...]
    late: Late | None = None
    file: Path | None = None


def load_course(file: Path | None = None, only: Sequence[str] = ()) -> Course:
    """The course that `file` describes, or every installed exercise; `only` narrows it by id."""
    settings = _read(file) if file else CourseFile()
    installed = installed_folders()
    chosen: dict[str, tuple[Path, Entry]] = {}
    for entry in settings.exercise or [Entry(id=name) for name in installed]:
        folder = _folder(entry, installed, file)
        if exercise_id(folder) in chosen:
            raise BadInput(f"{file} lists the exercise {exercise_id(folder)!r} twice")
        chosen[exercise_id(folder)] = folder, entry
    for name in only:
        if name not in chosen:
            raise BadInput(f"there is no exercise {name!r}; choose from {', '.join(chosen)}")
    exercises = [
        _configured(load_exercise(folder), entry, settings.limits)
        for name, (folder, entry) in chosen.items()
        if not only or name in only
    ]
    if not settings.exercise:
        exercises.sort(key=lambda exercise: exercise.order)
    if sum(check.chance_verdicts for each in exercises for check in each.checks) > MAX_TESTS:
        raise BadInput(f"{file} has more than {MAX_TESTS} cases with a delta: chance failures would add up")
    return Course(settings.title, tuple(exercises), settings.late, file)


def _read(file: Path) -> CourseFile:
    try:
        if not (text := file.read_text(encoding="utf-8-sig")).strip():
            raise ValueError("it is empty")
        return msgspec.toml.decode(text, type=CourseFile)
    except (OSError, ValueError) as error:
        raise BadInput(f"the course file {file} cannot be used: {error}") from error


def _folder(entry: Entry, installed: dict[str, Path], file: Path | None) -> Path:
    if file and entry.folder is not None and entry.id is None:
        return (file.parent / entry.folder).resolve()
    if entry.id is None or entry.folder is not None:
        raise BadInput(f"{file}: each [[exercise]] needs either `id` or `folder`, not both")
    if entry.id not in installed:
        raise BadInput(
            f"{file}: there is no exercise with id = {entry.id!r}; choose from {', '.join(installed)}"
        )
    return installed[entry.id]


def _configured(exercise: Exercise, entry: Entry, limits: Limits) -> Exercise:
    return replace(
        exercise,
        points=exercise.points if entry.points is None else entry.points,
        cpu_seconds=entry.cpu_seconds or limits.cpu_seconds or exercise.cpu_seconds,
        memory_mb=entry.memory_mb or limits.memory_mb,
    )
