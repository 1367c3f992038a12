"""Describes an error in a student's terms, at a bounded length."""

import itertools
import traceback

from noisepac_grader.loading.program import Program
from noisepac_grader.text import plain

MAX_FRAMES = 12
MAX_MESSAGE = 1_000
MAX_LINE = 200


def student_traceback(error: BaseException, program: Program) -> str:
    """The student's own frames, outermost first, then the error."""
    runs = [(frame, sum(1 for _ in run)) for frame, run in itertools.groupby(student_frames(error, program))]
    half = MAX_FRAMES // 2
    shown = runs if len(runs) <= MAX_FRAMES else runs[:half] + runs[-half:]
    entries = [_entry(*frame, count, program) for frame, count in shown]
    if len(shown) < len(runs):
        entries.insert(half, "  [more calls]")
    header = ["Traceback (most recent call last):"] if entries else []
    return plain("\n".join([*header, *entries, describe(error)]))


def _entry(filename: str, line: int, function: str, count: int, program: Program) -> str:
    entry = f'  File "{filename}", line {line}, in {_shorten(function, MAX_LINE)}'
    if source := "".join(program.sources[filename].split("\n", line)[line - 1 : line]).strip():
        entry += f"\n    {_shorten(source, MAX_LINE)}"
    return entry if count == 1 else f"{entry}\n  [the same call {count - 1:,} more times]"


def student_frames(error: BaseException, program: Program) -> list[tuple[str, int, str]]:
    # Asked of the base class, because a student's exception may redefine any attribute.
    frames = traceback.walk_tb(vars(BaseException)["__traceback__"].__get__(error))
    return [
        (frame.f_code.co_filename, line or 0, frame.f_code.co_name)
        for frame, line in frames
        if frame.f_code.co_filename in program.sources
    ]


def describe(error: BaseException) -> str:
    name = _shorten(vars(type)["__name__"].__get__(type(error)), MAX_LINE)
    try:
        message = _shorten(str(error), MAX_MESSAGE)
    except BaseException:
        message = "(its message cannot be shown)"
    return plain(f"{name}: {message}" if message else name)


def _shorten(text: str, limit: int) -> str:
    start = str.__getitem__(text, slice(limit + 1))
    return start if len(start) <= limit else f"{start[:limit]}..."
