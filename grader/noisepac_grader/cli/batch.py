"""The commands that grade a whole class."""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from noisepac_grader.cli.options import progress
from noisepac_grader.text import plain

if TYPE_CHECKING:
    from noisepac_grader.batch.runs import Summary

_FILE = click.Path(exists=True, dir_okay=False, resolve_path=True)
_OUT = click.Path(file_okay=False, path_type=Path)
_MAX_LINES = 20
_MAX_TIME_FACTOR = 100


@click.command()
@click.argument("download", metavar="INPUT", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out", required=True, type=_OUT, help="Where the grades, the feedback and the secret are kept."
)
@click.option("--only", multiple=True, metavar="ID", help="An exercise to grade; may be repeated.")
@click.option("--course", type=_FILE, help="The course file.")
@click.option("--gradebook", type=_FILE, help="The LMS's gradebook export, or a roster; adds upload.csv.")
@click.option("--column", metavar="NAME", help="The assignment, if the gradebook has several.")
@click.option("--overrides", type=_FILE, help="The overrides table, if it is not overrides.csv in --out.")
@click.option(
    "--secret", type=click.Path(dir_okay=False, path_type=Path), help="A shared secret; made if new."
)
@click.option("--jobs", type=click.IntRange(min=1), metavar="N", help="Use at most N cores.  [default: all]")
@click.option("--regrade", is_flag=True, help="Grade again even what has not changed.")
@click.option("--replace-grades", is_flag=True, help="Let the upload replace grades entered in the LMS.")
@click.option("--forget", is_flag=True, help="Drop the options and exercises kept from earlier runs.")
def batch(
    download: Path,
    out: Path,
    only: tuple[str, ...],
    secret: Path | None,
    jobs: int | None,
    regrade: bool,
    replace_grades: bool,
    forget: bool,
    **options: str | None,
) -> None:
    """Grade a class: an LMS's bulk download, or a folder with an entry for each student.

    Run it again to resume, or to grade what has changed. Exits with 0 when every submission got a
    grade, 1 when some need a look, and 2 when the batch could not run.
    """
    with _interruptible():
        from noisepac_grader.batch.runs import Request, grade_class

        given = {name: value for name, value in options.items() if value is not None}
        request = Request(download, out, given, only, secret, jobs, regrade, replace_grades, forget)
        summary = grade_class(request, progress)
    overview = summary.publication.overview
    statuses = Counter(entry.status for entry in overview.entries).most_common()
    source = "Folder of submissions" if summary.lms == "folder" else f"{summary.lms} download"
    _say(f"{source}: {summary.ran} run now, {summary.reused} unchanged.")
    _say(", ".join(f"{count} {status}" for status, count in statuses) + ".", bold=True)
    flagged = [
        f"{entry.label}, {entry.status}: {' '.join(entry.attention)}"
        for entry in overview.entries
        if entry.attention
    ]
    _list("Needs a look", flagged)
    _finish(summary, out)
    sys.exit(1 if summary.publication.ungraded else 0)


@click.command()
@click.argument("student")
@click.option("--out", required=True, type=_OUT, help="The batch's output folder.")
@click.option("--only", multiple=True, metavar="ID", help="An exercise to rerun; may be repeated.")
@click.option(
    "--time-factor", type=float, metavar="X", help="Allow X times the CPU time, also in later batches."
)
def appeal(student: str, out: Path, only: tuple[str, ...], time_factor: float | None) -> None:
    """Grade one student of a batch again, on the same trials, and update the batch's files."""
    if time_factor is not None and not 1 <= time_factor <= _MAX_TIME_FACTOR:
        raise click.BadParameter(
            f"{time_factor} is not from 1 to {_MAX_TIME_FACTOR}", param_hint="--time-factor"
        )
    with _interruptible():
        from noisepac_grader.batch.runs import rerun_student

        student, summary = rerun_student(out, student, only, time_factor)
    overview = summary.publication.overview
    entry = next(each for each in overview.entries if each.student == student)
    outcome = entry.status if entry.total is None else f"{entry.total:g} of {overview.maximum:g}"
    _say(f"{entry.name or student}: {outcome}{'' if overview.moved else ', as before'}.", bold=True)
    _list("Needs a look", entry.attention)
    _finish(summary, out)
    sys.exit(1 if student in summary.publication.ungraded else 0)


@contextmanager
def _interruptible() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        click.echo("\nStopped. Finished results are kept, and the same command resumes.", err=True)
        sys.exit(130)


def _finish(summary: "Summary", out: Path) -> None:
    _list("Marks that moved", summary.publication.overview.moved)
    click.echo()
    for note in summary.publication.overview.notes:
        _say(note)
    _say(f"In {out}: {', '.join(summary.publication.written)}")


def _list(title: str, lines: list[str]) -> None:
    if lines:
        click.echo()
        _say(f"{title}:", bold=True)
        for line in lines[:_MAX_LINES]:
            _say(f"  {line if len(line) <= 400 else line[:400] + '…'}")
        if len(lines) > _MAX_LINES:
            _say(f"  and {len(lines) - _MAX_LINES} more in report.html")


def _say(line: str, bold: bool = False) -> None:
    click.secho(plain(line).replace("\n", " "), bold=bold or None)
