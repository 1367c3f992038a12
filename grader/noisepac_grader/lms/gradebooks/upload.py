"""The file that takes one assignment's grades back to the LMS."""

from collections.abc import Collection, Mapping

from noisepac_grader.lms.gradebooks.model import Gradebook, Row
from noisepac_grader.lms.tables import as_text, cell_text, format_number, parse_number, to_csv


def scaled(row: Row, total: float, maximum: float) -> float:
    """The total as the same share of the LMS's points, to the two decimals that an LMS keeps."""
    if row.maximum is None or not maximum:
        return round(total, 2)
    grade = round(total * row.maximum / maximum, 2)
    return min(grade, row.maximum) if total <= maximum else grade


def why_left_out(gradebook: Gradebook, row: Row, grade: float, ours: Collection[float], replace: bool) -> str:
    """Why the row must stay as it is in the LMS, if it must. `ours` are the grades of earlier uploads."""
    existing = parse_number(row.grade)
    if row.locked:
        return "the grade is locked in the LMS"
    if row.grade and existing is None:
        return f"the gradebook says {row.grade!r}"
    if existing is not None and round(existing, 2) not in (grade, *ours) and not replace:
        return (
            f"the gradebook already has {row.grade}, which did not come from this folder; "
            f"--replace-grades changes it to {format_number(grade)}"
        )
    if gradebook.lms == "Moodle" and row.maximum is not None and grade > row.maximum:
        return f"Moodle ignores a grade above the maximum, and this is {format_number(grade)}"
    return ""


def upload_file(gradebook: Gradebook, grades: Mapping[Row, float]) -> bytes:
    """Only the rows that get a grade and no other assignment: an LMS leaves alone what is not listed."""
    lines = [[gradebook.header[index] for index in gradebook.uploaded]]
    for row in gradebook.rows:
        if row in grades:
            cells = {
                index: row.cells[index]
                if index in gradebook.verbatim
                else as_text(cell_text(row.cells[index]))
                for index in gradebook.uploaded
            }
            cells[gradebook.column] = format_number(grades[row]).replace(".", gradebook.decimal_mark)
            lines.append(list(cells.values()))
    return to_csv(lines).encode(gradebook.encoding)
