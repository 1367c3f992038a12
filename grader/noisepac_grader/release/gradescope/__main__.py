"""What setup.sh and run_autograder call, with Gradescope's /autograder folder."""

import time
from pathlib import Path

import click
import msgspec

from noisepac_grader.batch.folder import SECRET
from noisepac_grader.batch.secret import read_secret
from noisepac_grader.checks.seeds import Seeds
from noisepac_grader.course import Course, load_course
from noisepac_grader.errors import NotGraded
from noisepac_grader.grading import Grader, versions
from noisepac_grader.release.gradescope.container import CONTAINER_FILE, Container
from noisepac_grader.release.gradescope.lateness import lateness
from noisepac_grader.release.gradescope.report import nothing_graded, results_json
from noisepac_grader.release.gradescope.schedule import grade_within
from noisepac_grader.release.portable import COURSE_FILE

_root = click.argument("root", type=click.Path(exists=True, file_okay=False, path_type=Path))


@click.group()
def main() -> None:
    pass


@main.command()
@_root
def check(root: Path) -> None:
    """Fail unless the course loads and students' code can be confined."""
    try:
        with Grader(*_course_and_seeds(root)) as grader:
            click.echo(f"Ready to grade under {grader.confinement}, with {versions()}.")
    except NotGraded as error:
        raise click.ClickException(str(error)) from error


@main.command()
@_root
def run(root: Path) -> None:
    """Grade the submission, and replace results.json after every check."""
    started = time.monotonic()
    try:
        course, seeds = _course_and_seeds(root)
        container = msgspec.json.decode((root / "source" / CONTAINER_FILE).read_bytes(), type=Container)
        late = lateness(course.late, root / "submission_metadata.json")
        for progress in grade_within(root / "submission", course, seeds, container):
            _save(root, results_json(progress, late, time.monotonic() - started))
    except NotGraded as error:
        _save(root, nothing_graded(f"The reason: {error}"))


def _course_and_seeds(root: Path) -> tuple[Course, Seeds]:
    return load_course(root / "source" / COURSE_FILE), read_secret(root / "source" / SECRET)


def _save(root: Path, content: bytes) -> None:
    draft = root / "results" / "draft"
    draft.write_bytes(content)
    draft.replace(draft.with_name("results.json"))


main()
