"""The course as files that work wherever they are unpacked."""

import subprocess
import sys
import tempfile
from pathlib import Path

import msgspec

from noisepac_grader.course import Course
from noisepac_grader.errors import BadInput
from noisepac_grader.exercise import Exercise, installed_folders
from noisepac_grader.release.archive import Files
from noisepac_grader.release.selection import exercise_files
from noisepac_grader.results import Outcome, Result

WORK = "work"
COURSE_NAME = "course.toml"
COURSE_FILE = f"{WORK}/{COURSE_NAME}"
# Beside the work, not in it, so that nobody hands the checks in.
_EXERCISES = "exercises"


def outside_exercises(course: Course) -> list[Exercise]:
    installed = installed_folders().values()
    return [exercise for exercise in course.exercises if exercise.folder not in installed]


def portable_course(course: Course) -> Files:
    files = {COURSE_FILE: _course_file(course).encode()}
    for exercise in outside_exercises(course):
        for name, file in exercise_files(exercise.folder).items():
            files[f"{_EXERCISES}/{exercise.folder.name}/{name}"] = file.read_bytes()
    return files


def _course_file(course: Course) -> str:
    """Written afresh, so that the staff's comments and paths stay behind."""
    lines = ["format = 1", f"title = {_quoted(course.title)}"]
    if late := course.late:
        lines += ["", "[late]", f"due = {late.due.isoformat()}"]
        lines += [f"percent_per_day = {late.percent_per_day}", f"grace_minutes = {late.grace_minutes}"]
    outside = outside_exercises(course)
    for exercise in course.exercises:
        folder = f"../{_EXERCISES}/{exercise.folder.name}"
        lines += [
            "",
            "[[exercise]]",
            f"folder = {_quoted(folder)}" if exercise in outside else f"id = {_quoted(exercise.id)}",
            f"points = {exercise.points}",
            f"cpu_seconds = {exercise.cpu_seconds}",
            f"memory_mb = {exercise.memory_mb}",
        ]
    return "\n".join([*lines, ""])


def _quoted(text: str) -> str:
    """A JSON string is a TOML string, but for one control character."""
    return msgspec.json.encode(text).decode().replace("\x7f", "\\u007f")


def try_out(course: Course, files: Files) -> None:
    """Refuses an outside exercise whose checks need a file that stays behind."""
    with tempfile.TemporaryDirectory() as scratch:
        for name, content in files.items():
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, name).write_bytes(content)
        for exercise in outside_exercises(course):
            if fault := _fault_in_copy(exercise, scratch):
                raise BadInput(
                    f"the students' copy of {exercise.id} does not work. It holds only "
                    f"{', '.join(exercise_files(exercise.folder))}. Keep what the checks need in the "
                    f"exercise's folder, name it in checks.py, and use no solution there. {fault}"
                )


def _fault_in_copy(exercise: Exercise, scratch: str) -> str:
    """In a new Python, which has not already imported the exercise's modules from the staff's folder."""
    solution = exercise.folder / "solution.py"
    answer = solution if solution.is_file() else exercise.folder / "starter.py"
    command = [sys.executable, "-P", "-c", "from noisepac_grader.cli import main; main()", "grade"]
    command += [str(answer), "--course", COURSE_FILE, "--only", exercise.id, "--json"]
    run = subprocess.run(command, cwd=scratch, capture_output=True, check=False)
    if not run.stdout:
        return run.stderr.decode(errors="replace").strip() or f"It ended with status {run.returncode}."
    checks = msgspec.json.decode(run.stdout.splitlines()[-1], type=Result).exercises[0].checks
    return next((f"{each.name}: {each.message}" for each in checks if each.outcome == Outcome.FAULT), "")
