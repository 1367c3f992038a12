"""The command that writes the students' package and the Gradescope autograder."""

from pathlib import Path

import click

from noisepac_grader.cli import options


@click.command()
@click.option(
    "--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="Where to write them."
)
@options.course
@click.option(
    "--secret",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A secret shared with batches; made if new.",
)
def release(out: Path, course_file: Path | None, secret: Path | None) -> None:
    """Write the students' package and the Gradescope autograder."""
    from noisepac_grader.release.writing import write_release

    write_release(out, course_file, secret)
