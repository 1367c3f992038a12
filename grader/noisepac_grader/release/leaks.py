"""The last look at what students get, by content, since a copy or a link may bear any name."""

import re
from pathlib import Path

from noisepac_grader.course import Course
from noisepac_grader.errors import BadInput
from noisepac_grader.exercise import STAFF_FILES, Exercise
from noisepac_grader.release.archive import Files
from noisepac_grader.release.selection import files_under

_SECRET = re.compile(rb"noisepac-secret\d+[0-9a-f]{64}")
_SHORTEST_ANSWER = 20  # anything shorter, such as one import, could be anywhere


def refuse_leaks(course: Course, files: Files) -> None:
    answers = {
        file: text
        for exercise in course.exercises
        for file in _staff_files(exercise)
        if len(text := _squeezed(file.read_bytes())) >= _SHORTEST_ANSWER
        # One of the mistakes may well be the starter.
        and (file.parent.name != "mistakes" or text not in _squeezed(exercise.starter.encode()))
    }
    for name, content in files.items():
        text = _squeezed(content)
        if _SECRET.search(text):
            raise BadInput(f"{name} would go to students, but it holds a course secret")
        if source := next((file for file, answer in answers.items() if answer in text), None):
            raise BadInput(f"{name} would go to students, but it holds the text of {source}")


def _staff_files(exercise: Exercise) -> list[Path]:
    in_checkout = exercise.folder.parent.parent / "solutions" / f"{exercise.folder.name}.py"
    own = [file for name, file in files_under(exercise.folder).items() if name.split("/")[0] in STAFF_FILES]
    return [*own, *filter(Path.is_file, [in_checkout])]


def _squeezed(content: bytes) -> bytes:
    """Without what indenting, another line end or a byte order mark would change."""
    return b"".join(content.removeprefix(b"\xef\xbb\xbf").split())
