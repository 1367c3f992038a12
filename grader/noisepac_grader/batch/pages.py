"""The feedback folder: a page for each student, rewritten only when it would change."""

import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from noisepac_grader.batch.folder import FEEDBACK, FEEDBACK_ZIP, Folder, checksum
from noisepac_grader.batch.marks import Marks, usable_results
from noisepac_grader.batch.plan import Plan
from noisepac_grader.batch.roll import Student
from noisepac_grader.batch.store import Graded, Record, Status
from noisepac_grader.lms.downloads.moodle import feedback_path
from noisepac_grader.lms.people import Person
from noisepac_grader.reports.html.feedback import STAMP_START, Line, Sheet, feedback_page, stamp

_UNSAFE_IN_A_NAME = re.compile(r'[/\\:*?"<>|]|^\.')
_MAX_NAME_BYTES = 200


def page_names(students: Iterable[Student]) -> dict[Student, str]:
    """`<student>.html`, with a checksum added if the id is no safe and distinct file name on every system."""
    ids = {student: student.person.id for student in students}
    alike = Counter(unicodedata.normalize("NFC", each).casefold() for each in ids.values())
    names = {}
    for student, text in ids.items():
        safe = "".join(each if each.isprintable() else "_" for each in _UNSAFE_IN_A_NAME.sub("_", text))
        safe = safe.encode()[:_MAX_NAME_BYTES].decode(errors="ignore")
        if safe != text or alike[unicodedata.normalize("NFC", text).casefold()] > 1:
            safe += "-" + checksum(repr((text, student.hand_in is None)).encode())[:8]
        names[student] = f"{safe}.html"
    return names


def graded_with(results: Iterable[Graded]) -> list[str]:
    versions = ((", ".join(map(" ".join, each.versions.items())), each.confinement) for each in results)
    return sorted({f"{programs}; confinement: {confinement}" for programs, confinement in versions})


def make_sheet(plan: Plan, student: Student, record: Record, marks: Marks) -> Sheet:
    """Without a grade the page says why, and shows no marks."""
    graded = usable_results(plan, record) if marks.total is not None else {}
    titled = {each.id: (each.title, each.points) for each in plan.course.exercises}
    titled |= {name: (name, points) for name, points in plan.overrides.parts.items()}
    lines = [
        Line(
            title,
            marks.scores[name],
            points,
            name in student.override.scores,
            graded[name].result if name in graded else None,
        )
        for name, (title, points) in titled.items()
    ]
    notes = list(record.notes)
    if marks.for_other_files:
        notes = ["Your latest files could not be graded in full, so these marks are from an earlier grading."]
    elif student.hand_in and student.attempt and len(attempts := student.hand_in.attempts) > 1:
        notes.insert(0, f"Attempt {attempts.index(student.attempt) + 1} of your {len(attempts)} was graded.")
    students_own = marks.status in (Status.UNREADABLE, Status.AMBIGUOUS)
    return Sheet(
        course=plan.course.title,
        course_file=plan.replay_course_file,
        student=student.person.id,
        name=student.name,
        status=marks.status.value,
        explanation=" ".join(marks.attention)
        if students_own
        else "This is not a zero: the staff will look at it.",
        lines=lines,
        total=marks.total,
        maximum=marks.maximum,
        days_late=marks.days_late,
        penalty=marks.penalty,
        adjustment=student.override.adjustment,
        comment=student.override.comment,
        notes=notes,
        graded_with=graded_with(graded.values()),
    )


def write_page(folder: Folder, name: str, sheet: Sheet) -> None:
    file = folder.path / FEEDBACK / name
    if not _starts_with(file, stamp(sheet)):
        folder.write(file, feedback_page(sheet))


def remove_other_pages(folder: Folder, current: Iterable[str]) -> None:
    directory = folder.path / FEEDBACK
    for name in {file.name for file in directory.glob("*.html")} - set(current):
        if _starts_with(directory / name, STAMP_START):
            (directory / name).unlink()


def write_moodle_zip(folder: Folder, pages: Mapping[Person, str]) -> None:
    with folder.replacing(folder.path / FEEDBACK_ZIP) as stream, zipfile.ZipFile(stream, "w") as archive:
        for participant, name in pages.items():
            page = (folder.path / FEEDBACK / name).read_bytes()
            archive.writestr(zipfile.ZipInfo(feedback_path(participant)), page, zipfile.ZIP_DEFLATED, 1)


def _starts_with(file: Path, start: bytes) -> bool:
    try:
        with file.open("rb") as stream:
            return stream.read(len(start)) == start
    except OSError:
        return False
