"""The command that hands out the exercises."""

import os
import shlex
from pathlib import Path

import click

from noisepac_grader.cli import options


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--notebook", is_flag=True, help="Notebooks in place of .py files.")
@options.only
@options.course
def start(folder: Path, notebook: bool, only: tuple[str, ...], course_file: Path | None) -> None:
    """Write the handouts and starter files into DIR. Files that are already there are kept."""
    from noisepac_grader.course import load_course
    from noisepac_grader.starters import starter_files

    course = load_course(course_file, only)
    files = starter_files(course, notebook, os.path.relpath(course_file, folder) if course_file else None)
    kept = []
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        try:
            with (folder / name).open("x", encoding="utf-8") as file:
                file.write(text)
        except FileExistsError:
            kept.append(name)
    click.echo(f"Wrote {len(files) - len(kept)} files in {folder}, and kept {len(kept)} that were there.")
    words = [str(folder), *(["--course", str(course_file)] if course_file else [])]
    first = f"noisepac-grade {shlex.join(words)} --only {course.exercises[0].id}"
    click.echo(f"Read README.md there, then try: {first}")
