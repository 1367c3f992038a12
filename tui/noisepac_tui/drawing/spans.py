"""Text with roles. The stylesheet gives each role its colour; the text is never read as markup."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import zip_longest
from typing import NamedTuple


class Span(NamedTuple):
    text: str
    role: str = ""  # several are separated by spaces
    action: str = ""  # what a click runs


Line = list[Span]
Painter = Callable[[int, int], list[Line]]  # (width, height) -> lines

muted = partial(Span, role="muted")
strong = partial(Span, role="strong")
good = partial(Span, role="good")
bad = partial(Span, role="bad")
secret = partial(Span, role="secret")  # what the learner cannot see
learned = partial(Span, role="learned")


def line(*parts: str | Span) -> Line:
    return [Span(part) if isinstance(part, str) else part for part in parts]


def length(spans: Line) -> int:
    return sum([len(span.text) for span in spans])


def shortened(text: str, width: int) -> str:
    return text if len(text) <= width else text[: max(0, width - 1)] + "…"


def fitted(spans: Line, width: int) -> Line:
    """Exactly `width` long: padded, or cut with an ellipsis."""
    if (spare := width - length(spans)) >= 0:
        return [*spans, Span(" " * spare)]
    kept: Line = []
    for span in spans:
        if len(span.text) >= width:
            return [*kept, span._replace(text=shortened(span.text + " ", width))] if width > 0 else kept
        kept.append(span)
        width -= len(span.text)
    return kept


def apart(left: Line, right: Line, width: int) -> Line:
    """`left` and `right` at the two ends of a line. The left one gives way."""
    return [*fitted(left, max(0, width - length(right) - 1)), Span(" "), *right]


def heading(title: str, width: int) -> Line:
    title = shortened(title, width - 4)
    return [Span("─ ", "rule"), strong(title), Span(" " + "─" * (width - len(title) - 3), "rule")]


def marked(spans: Line, width: int) -> Line:
    """The line, highlighted across the whole width."""
    return [Span(span.text, f"{span.role} marked", span.action) for span in fitted(spans, width)]


def wrapped(spans: Line, width: int, indent: int = 0) -> list[Line]:
    """Broken between words. Lines after the first are indented."""
    if length(spans) <= width:
        return [spans]
    room = max(1, width - indent)
    lines: list[Line] = [[]]
    used = 0
    for span in spans:
        run = ""
        for word in re.findall(rf"[^ ]{{1,{room}}} *| +", span.text):
            if used and used + len(word.rstrip(" ")) > width:
                lines[-1].append(span._replace(text=run))
                lines[-1] = _stripped(lines[-1])
                lines.append([Span(" " * indent)])
                run, used = "", indent
            run += word
            used += len(word)
        lines[-1].append(span._replace(text=run))
    return lines


def _stripped(spans: Line) -> Line:
    while spans and not spans[-1].text.strip(" "):
        spans = spans[:-1]
    return [*spans[:-1], *(last._replace(text=last.text.rstrip(" ")) for last in spans[-1:])]


def paragraphs(text: str, width: int, role: str = "") -> list[Line]:
    return [row for part in text.expandtabs(4).split("\n") for row in wrapped([Span(part, role)], width)]


def clipped(lines: list[Line], width: int, height: int) -> list[Line]:
    """The first lines, with an ellipsis if there were more."""
    if len(lines) <= height or height < 1:
        return lines
    return [*lines[: height - 1], apart(lines[height - 1], [muted("…")], width)]


def beside(left: Sequence[Line], left_width: int, right: Sequence[Line]) -> list[Line]:
    nothing: Line = []
    return [fitted(one, left_width) + other for one, other in zip_longest(left, right, fillvalue=nothing)]


def arranged(first: Painter, second: Painter, width: int, height: int, share: float = 0.55) -> list[Line]:
    """Two pictures, one above the other where there is height for it, and otherwise side by side."""
    if height >= 20:
        top = first(width, int(height * share))
        return [*top, [], *second(width, height - len(top) - 1)]
    left = int(width * share)
    return beside(first(left - 2, height), left, second(width - left, height))


def window(count: int, focus: int, room: int) -> range:
    """As many of `count` rows as there is room for, with `focus` near the middle."""
    first = max(0, min(focus - room // 2, count - room))
    return range(first, min(count, first + max(0, room)))
