"""The release folder: one zip for students, and a private folder for all that holds the secret."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

from noisepac_grader.batch.folder import SECRET
from noisepac_grader.batch.secret import ensure_secret, read_secret
from noisepac_grader.course import Course
from noisepac_grader.errors import BadInput
from noisepac_grader.release.archive import zipped
from noisepac_grader.release.gradescope.container import Container
from noisepac_grader.release.gradescope.package import autograder_zip
from noisepac_grader.release.leaks import refuse_leaks
from noisepac_grader.release.portable import portable_course, try_out
from noisepac_grader.release.students import student_files
from noisepac_grader.release.wheel import WHEEL, packed_wheel, wheel_contents

STUDENTS = "students.zip"
STAFF = "staff-only"
AUTOGRADER = f"{STAFF}/gradescope-SECRET.zip"
KEPT_SECRET = f"{STAFF}/{SECRET}"
_UNPACKS_TO = "noisepac-course"


def write_release(
    out: Path, course: Course, shared_secret: Path | None, container: Container, packages: tuple[str, ...]
) -> None:
    if course.late and course.late.due.tzinfo is None:
        raise BadInput(
            "Gradescope's times have a time zone, so `due` in the course file needs one too, "
            f"as in {course.late.due.isoformat()}-05:00"
        )
    library, portable, starters = wheel_contents(), portable_course(course), student_files(course)
    refuse_leaks(course, portable | library | starters)
    try_out(course, portable)
    common = {WHEEL: packed_wheel(library), **portable}

    (out / STAFF).mkdir(mode=0o700, parents=True, exist_ok=True)
    _write(out / STAFF / ".gitignore", b"*\n", 0o600)
    secret = _kept_secret(out, shared_secret)
    _write(out / AUTOGRADER, autograder_zip(common, secret, container, packages), 0o600)
    for_students = {f"{_UNPACKS_TO}/{name}": content for name, content in (starters | common).items()}
    _write(out / STUDENTS, zipped(for_students), 0o644)


def _kept_secret(out: Path, shared: Path | None) -> bytes:
    """The folder keeps a copy of a shared secret, so that forgetting --secret later changes nothing."""
    own = out / KEPT_SECRET
    if own.exists():
        if shared and (not shared.exists() or read_secret(shared) != read_secret(own)):
            raise BadInput(f"this release has the secret in {own}, not {shared}; use another --out")
    elif (out / AUTOGRADER).exists():
        raise BadInput(
            f"{own} is missing, and another secret would give other trials. "
            f"Restore it from the {SECRET} in {out / AUTOGRADER}, or use another --out"
        )
    elif shared:
        ensure_secret(shared)
        _write(own, shared.read_bytes(), 0o600)
    ensure_secret(own)
    return own.read_bytes()


def _write(file: Path, content: bytes, mode: int) -> None:
    """Whole or not at all, and never with a wider mode on the way."""
    descriptor, draft = tempfile.mkstemp(dir=file.parent, prefix=".draft-")
    try:
        with open(descriptor, "wb") as stream:
            stream.write(content)
        os.chmod(draft, mode)
        os.replace(draft, file)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)
