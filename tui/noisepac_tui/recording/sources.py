"""Source code split into coloured lines, and the frames of a running learner."""

import inspect
import io
import keyword
import sys
import textwrap
import tokenize
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from types import FrameType

from noisepac_grader.text import plain
from noisepac_tui.drawing.spans import Line, Span
from noisepac_tui.recording.steps import Frame, Stack

_ROLES = {tokenize.STRING: "string", tokenize.COMMENT: "muted", tokenize.NUMBER: "string"}


@dataclass(frozen=True, eq=False)
class Source:
    title: str
    text: str
    first_line: int = 1

    @classmethod
    def of(cls, function: Callable[..., object]) -> "Source":
        lines, first_line = inspect.getsourcelines(function)
        return cls(f"{function.__module__}.{function.__name__}", textwrap.dedent("".join(lines)), first_line)

    @cached_property
    def lines(self) -> list[Line]:
        text = plain(io.StringIO(self.text, newline=None).read().expandtabs(4))
        coloured = _coloured_ranges(text)
        rows = enumerate(text.removesuffix("\n").split("\n"), 1)
        return [_split(row, coloured[number]) for number, row in rows]


def _coloured_ranges(text: str) -> dict[int, list[tuple[int, int, str]]]:
    ranges = defaultdict(list)
    with suppress(tokenize.TokenError, SyntaxError):  # the rest of a broken file stays uncoloured
        for token in tokenize.generate_tokens(io.StringIO(text).readline):
            if role := "keyword" if keyword.iskeyword(token.string) else _ROLES.get(token.type):
                (top, start), (bottom, end) = token.start, token.end
                for row in range(top, bottom + 1):
                    ranges[row].append(
                        (start if row == top else 0, end if row == bottom else len(text), role)
                    )
    return ranges


def _split(row: str, ranges: list[tuple[int, int, str]]) -> Line:
    spans, reached = [], 0
    for start, end, role in ranges:
        spans += [Span(row[reached:start]), Span(row[start:end], role)]
        reached = end
    return [*spans, Span(row[reached:])]


class StackReader:
    """Finds where the calling thread stands in each of some functions."""

    def __init__(self, functions: Iterable[Callable[..., object]]) -> None:
        self._names = {id(function.__code__): function.__name__ for function in functions}
        self._known: dict[tuple[int, ...], Stack] = {}

    def read(self) -> Stack:
        # Instruction offsets cost nothing to read; line numbers are worked out once for each place.
        frames, key = [], []
        frame: FrameType | None = sys._getframe(2)
        while frame:
            if (code := id(frame.f_code)) in self._names:
                frames.append(frame)
                key += [code, frame.f_lasti]
            frame = frame.f_back
        if (stack := self._known.get(place := tuple(key))) is None:
            stack = tuple(Frame(self._names[id(each.f_code)], each.f_lineno) for each in reversed(frames))
            self._known[place] = stack
        return stack
