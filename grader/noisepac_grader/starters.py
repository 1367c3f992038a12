"""The files that a student starts from."""

from noisepac_grader.course import Course
from noisepac_grader.exercise import Exercise, installed_roots


def starter_files(course: Course, notebook: bool) -> dict[str, str]:
    files = {"README.md": _readme(course)}
    for exercise in course.exercises:
        files[f"handouts/{exercise.id}.md"] = exercise.handout
        stem = exercise.id.replace("-", "_")
        files |= {f"{stem}.ipynb": _notebook(exercise)} if notebook else {f"{stem}.py": exercise.starter}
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


def _notebook(exercise: Exercise) -> str:
    import nbformat

    v4 = nbformat.v4
    cells = [
        v4.new_markdown_cell(exercise.handout),
        v4.new_code_cell(exercise.starter.rstrip()),
        v4.new_markdown_cell("Save the notebook, then run the next cell to see your marks."),
        v4.new_code_cell(f"!noisepac-grade . --only {exercise.id}"),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return str(nbformat.writes(v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})))
