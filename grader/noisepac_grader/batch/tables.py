"""grades.csv and upload.csv."""

from collections.abc import Mapping

from noisepac_grader.batch.marks import Marks
from noisepac_grader.batch.plan import Plan
from noisepac_grader.batch.roll import Student
from noisepac_grader.batch.store import Status
from noisepac_grader.lms.gradebooks.model import Gradebook, Row
from noisepac_grader.lms.gradebooks.upload import scaled, why_left_out
from noisepac_grader.lms.tables import as_text, format_number, to_csv


def grades_file(plan: Plan, everyone: Mapping[Student, Marks]) -> bytes:
    numbers = [*(exercise.id for exercise in plan.course.exercises), *plan.overrides.parts]
    numbers += ["late_penalty"] if plan.course.late else []
    numbers += ["adjustment"] if any(student.override.adjustment for student in everyone) else []
    rows = [["student", "name", "status", *map(as_text, numbers), "total", "max"]]
    for student, marks in everyone.items():
        values = {"late_penalty": marks.penalty, "adjustment": student.override.adjustment, **marks.scores}
        cells = [format_number(None if marks.total is None else values[name]) for name in numbers]
        identity = [as_text(student.person.id), as_text(student.name), marks.status]
        rows.append([*identity, *cells, format_number(marks.total), format_number(marks.maximum)])
    rows += [
        [as_text(entry), "", Status.UNMATCHED, *[""] * (len(numbers) + 2)]
        for entry in plan.download.unmatched
    ]
    return to_csv(rows).encode()


def grades_to_upload(
    plan: Plan, gradebook: Gradebook, everyone: Mapping[Student, Marks], replace: bool
) -> dict[Row, float]:
    """Notes each grade in the state, and adds the reason to the marks of a student who is left out."""
    grades = {}
    earlier = plan.state.uploaded.setdefault(gradebook.header[gradebook.column], {})
    for student, marks in everyone.items():
        if (row := student.row) and marks.total is not None:
            grade = scaled(row, marks.total, marks.maximum)
            reason = why_left_out(gradebook, row, grade, earlier.get(row.person.id, ()), replace)
            if marks.for_other_files:
                reason = "the marks may be for an earlier version of the work"
            if reason:
                marks.attention.append(f"Not in upload.csv: {reason}.")
            else:
                grades[row] = grade
                earlier[row.person.id] = sorted({*earlier.get(row.person.id, ()), grade})
    return grades


def describe_upload(gradebook: Gradebook, count: int, maximum: float) -> str:
    points, ours = gradebook.rows[0].maximum, f"{format_number(maximum)} points"
    scale = f"out of {ours}"
    if points is not None and abs(points - maximum) > 1e-6:
        scale = f"scaled from {ours} to its {format_number(points)}"
    elif points is None and gradebook.lms != "roster":
        scale += " (the export does not give the column's points)"
    column = gradebook.header[gradebook.column]
    return f"upload.csv has {count} grade{'s' * (count != 1)} for the column {column!r}, {scale}."
