"""The run as a track to scrub along, and as a list of its latest steps."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache

from noisepac_tui.drawing.canvas import Canvas
from noisepac_tui.drawing.numbers import amount
from noisepac_tui.drawing.spans import Line, Span, fitted, learned, length, marked, muted, strong
from noisepac_tui.recording.player import Player
from noisepac_tui.recording.scene import View
from noisepac_tui.recording.trace import Trace


def controls(player: Player) -> Line:
    moving = player.playing or player.seeking
    total = amount(player.last) + ("" if player.run.finished else "+")
    return [
        Span(" ◀ ", "key", "step(-1)"),
        Span("pause" if moving else "play ", "key", "play"),
        Span(" ▶ ", "key", "step(1)"),
        Span(" − ", "key", "speed(-1)"),
        muted(f"{amount(player.speed)}/s"),
        Span(" + ", "key", "speed(1)"),
        strong(f" step {amount(player.position)}"),
        muted(f" of {total}"),
    ]


def track(player: Player, width: int) -> Line:
    """◆ marks a change of hypothesis and ↯ a flipped label, unless they would cover the whole track."""
    last = max(1, player.last)
    here = round(player.position / last * (width - 1))
    return _track(player.trace, player.trace.version, last, here, player.revealed, width)


@lru_cache(maxsize=1)
def _track(trace: Trace, version: int, last: int, here: int, revealed: bool, width: int) -> Line:
    canvas = Canvas(width, 1)
    canvas.put(0, 0, "━" * here, "learned")
    canvas.put(here, 0, "─" * (width - here), "muted")
    flips = trace.flips if revealed else ()
    for marks, glyph, role in (flips, "↯", "secret"), (trace.changes, "◆", "learned"):
        if len(columns := _columns(marks, last, width)) <= width // 2:
            for column in columns:
                canvas.put(column, 0, glyph, role)
    canvas.put(here, 0, "█", "strong")
    return canvas.lines()[0]


def _columns(marks: Sequence[int], last: int, width: int) -> list[int]:
    columns, i = [], 0
    while i < len(marks) and width > 1:
        columns.append(round(marks[i] / last * (width - 1)))
        i = bisect_left(marks, (columns[-1] + 0.5) * last / (width - 1), i + 1)
    return columns


class History:
    """The steps up to the cursor. It turns half a page at a time, so that a step repaints two rows."""

    def __init__(self, player: Player) -> None:
        self._player = player
        self._rows: dict[tuple[int, bool, int], Line] = {}

    def lines(self, width: int, height: int) -> list[Line]:
        position, half = self._player.position, max(1, height // 2)
        first = max(1, (position - height + half - 1) // half * half + 1)
        keys = [(number, self._player.revealed, width) for number in range(first, position + 1)]
        self._rows = {key: self._rows.get(key) or self._row(*key) for key in keys}
        rows = list(self._rows.values())
        return [*rows[:-1], marked(rows[-1], width)] if rows else [[muted("Nothing has been asked yet.")]]

    def _row(self, number: int, revealed: bool, width: int) -> Line:
        step = self._player.trace[number]
        change = learned("◆ " if step.hypothesis != step.before else "  ")
        spans = [muted(f"{amount(number):>3}"), change, *self._player.scene.headline(View(step, revealed))]
        if length(spans) > width and spans[-1].role == "secret":  # an aside is better left out than cut
            spans.pop()
        return [span._replace(action=f"go({number})") for span in fitted(spans, width)]
