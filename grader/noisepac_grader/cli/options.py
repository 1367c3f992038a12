"""Options and displays that several commands share."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import click

T = TypeVar("T")

existing_file = click.Path(exists=True, dir_okay=False, path_type=Path)
only = click.option("--only", multiple=True, metavar="ID", help="Just this exercise; may be repeated.")
course = click.option("--course", "course_file", type=existing_file, help="The course file.")


def progress(items: Iterable[T], count: int, label: str = "Grading") -> Iterator[T]:
    hidden = not sys.stderr.isatty()
    with click.progressbar(items, count, label=label, show_pos=True, file=sys.stderr, hidden=hidden) as bar:
        yield from bar
