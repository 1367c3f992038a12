"""The command that writes the students' package and the Gradescope autograder."""

from pathlib import Path

import click

from noisepac_grader.cli import options
from noisepac_grader.text import plain


@click.command(context_settings={"show_default": True})
@click.option(
    "--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="Where to write them."
)
@options.course
@click.option(
    "--secret",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A secret shared with batches; made if new.",
)
@click.option("--minutes", type=click.IntRange(1, 40), default=10, help="The timeout set on Gradescope.")
@click.option("--memory-mb", type=click.IntRange(min=384), default=768, help="The memory set on Gradescope.")
@click.option("--package", multiple=True, metavar="NAME", help="Install it on Gradescope; may be repeated.")
def release(
    out: Path,
    course_file: Path | None,
    secret: Path | None,
    minutes: int,
    memory_mb: int,
    package: tuple[str, ...],
) -> None:
    """Staff: write the students' package and the Gradescope autograder."""
    from noisepac_grader.course import load_course
    from noisepac_grader.release.gradescope.container import Container
    from noisepac_grader.release.portable import outside_exercises
    from noisepac_grader.release.selection import exercise_files, files_under
    from noisepac_grader.release.writing import AUTOGRADER, KEPT_SECRET, STUDENTS, write_release

    course = load_course(course_file)
    write_release(out, course, secret, Container(seconds=60 * minutes, memory_mb=memory_mb), package)
    lines = []
    for exercise in outside_exercises(course):
        public = exercise_files(exercise.folder)
        lines.append(f"{exercise.id}: students get {', '.join(public)}.")
        if private := [name for name in files_under(exercise.folder) if name not in public]:
            lines.append(f"{exercise.id}: kept back {', '.join(private)}.")
    points = round(sum(exercise.points for exercise in course.exercises), 6)
    lines += [
        f"For students:    {out / STUDENTS}",
        f"For Gradescope:  {out / AUTOGRADER} ({points:g} points, {minutes} min, {memory_mb} MB)",
        f"For batches:     --secret {out / KEPT_SECRET}",
        f"Hand out {STUDENTS} only: the other two hold the secret.",
    ]
    click.echo(plain("\n".join(lines)))
