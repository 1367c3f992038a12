"""The command that grades one submission."""

import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING

import click

from noisepac_grader.cli import options
from noisepac_grader.errors import BadInput, Unreadable
from noisepac_grader.text import plain

if TYPE_CHECKING:
    from noisepac_grader.checks.seeds import Seeds
    from noisepac_grader.course import Course

_POLL_SECONDS = 0.2


@click.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@options.only
@options.course
@click.option("--seed", default="", metavar="TEXT", help="Any text; it picks other practice trials.")
@click.option("--secret", type=options.existing_file, help="Staff: grade on the trials of this secret.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON, and nothing else.")
@click.option("--watch", is_flag=True, help="Grade again whenever a file is saved.")
@click.option("--jobs", type=click.IntRange(min=1), metavar="N", help="Use at most N cores.")
def grade(
    path: Path,
    only: tuple[str, ...],
    course_file: Path | None,
    seed: str,
    secret: Path | None,
    as_json: bool,
    watch: bool,
    jobs: int | None,
) -> None:
    """Grade a folder, a zip, a .py file or a notebook.

    Exits with 0 for full marks, 1 for less, and 2 if there is no grade.
    """
    from noisepac_grader.course import load_course
    from noisepac_grader.submission import watched_stamp

    course, seeds = load_course(course_file, only), chosen_seeds(seed, secret)
    if not watch:
        sys.exit(_grade_once(path, course, seeds, as_json, jobs))
    while True:
        stamp = watched_stamp(path)
        if not as_json:
            click.clear()
        try:
            _grade_once(path, course, seeds, as_json, jobs)
        except Unreadable as error:  # perhaps the editor is half way through saving
            click.echo(plain(str(error)), err=True)
        click.echo("\nWatching for changes. Ctrl-C stops.", err=True)
        while watched_stamp(path) == stamp:
            time.sleep(_POLL_SECONDS)


def chosen_seeds(seed: str, secret: Path | None) -> "Seeds":
    from noisepac_grader.checks.seeds import Seeds

    if secret is None:
        return Seeds.practice(seed)
    if seed:
        raise BadInput("--seed picks practice trials, so it cannot go with --secret")
    from noisepac_grader.batch.secret import read_secret

    return read_secret(secret)


def _grade_once(path: Path, course: "Course", seeds: "Seeds", as_json: bool, jobs: int | None) -> int:
    import msgspec

    from noisepac_grader.parallel import grade_on_all_cores
    from noisepac_grader.reports.terminal import replay_command, report
    from noisepac_grader.submission import read_submission

    result = grade_on_all_cores(read_submission(path), course, seeds, jobs, options.progress)
    if as_json:
        click.echo(msgspec.json.encode(result))
    else:
        click.echo(report(result, replay_command(path, course.file)))
    return 2 if result.score is None else int(result.score < result.max_score - 1e-5)
