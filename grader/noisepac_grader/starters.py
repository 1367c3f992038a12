"""The files that a student starts from."""

import re
import shlex

from noisepac_grader.course import Course
from noisepac_grader.exercise import Exercise, installed_roots


def starter_files(course: Course, notebook: bool, course_path: str | None) -> dict[str, str]:
    """`course_path` is where the course file is, as seen from the folder that these files go in."""
    here = shlex.join([".", *(["--course", course_path] if course_path else [])])
    files = {"README.md": re.sub(r"(noisepac-\w+) \.", lambda found: f"{found[1]} {here}", _readme(course))}
    for exercise in course.exercises:
        files[f"handouts/{exercise.id}.md"] = exercise.handout
        stem = exercise.id.replace("-", "_")
        files |= (
            {f"{stem}.ipynb": _notebook(exercise, here)} if notebook else {f"{stem}.py": exercise.starter}
        )
    return files


def _readme(course: Course) -> str:
    rows = [
        f"| `{each.id}` | [{each.title}](handouts/{each.id}.md) | {each.points:g} | {each.cpu_seconds:g} |"
        for each in course.exercises
    ]
    table = ["| Id | Handout | Points | CPU seconds a trial |", "|---|---|---|---|", *rows]
    primers = [
        file.read_text(encoding="utf-8") for root in installed_roots() for file in root.glob("primer.md")
    ]
    return "\n\n".join([f"# {course.title}: the exercises", "\n".join(table), *primers])


def _notebook(exercise: Exercise, here: str) -> str:
    import nbformat

    v4 = nbformat.v4
    cells = [
        v4.new_markdown_cell(exercise.handout),
        v4.new_code_cell(exercise.starter.rstrip()),
        v4.new_markdown_cell("Save the notebook, then run the next cell to see your marks."),
        v4.new_code_cell(f"!noisepac-grade {here} --only {exercise.id}"),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return str(nbformat.writes(v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})))
