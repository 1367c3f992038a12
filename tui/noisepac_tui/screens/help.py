"""The help: what the screen is about, its keys as they apply now, and the notation."""

from noisepac_tui.drawing.spans import Line, Span, line, paragraphs, strong, wrapped
from noisepac_tui.screens.base import Command
from noisepac_tui.screens.reader import Reader

_NOTATION = {
    "x, b": "a point and its label, 0 or 1; the coordinates are x0, x1, ...",
    "c, h": "the target, which the learner cannot see, and the learner's hypothesis",
    "¬ ∧ ∨": "not, and, or; type them as ~ & |",
    "error": "the chance that h and c differ on a fresh point from the distribution D",
    "ε, δ": "a learner may have error up to ε, and may miss that with probability δ",
    "η, η₀": "the chance that noise flips a label (↯), and the bound on it that the learner is told",
    "χ, τ": "a statistical query asks for Pr[χ(x, b)], and STAT may be off by the tolerance τ",
    "├─◆─●┤": "the legal answers to a query: ◆ is the truth and ● the answer given",
}
_COLUMN = 10


def help_screen(explanation: str, commands: list[Command]) -> Reader:
    def write(width: int) -> list[Line]:
        width = min(width, 100)
        lines = paragraphs(explanation, width)
        for title, rows in (
            ("Keys", [(each.key, each.meaning) for each in commands]),
            ("Notation", _NOTATION.items()),
        ):
            lines += [[], line(strong(title))]
            for term, meaning in rows:
                lines += wrapped(line(Span(f"{term:>{_COLUMN - 2}}  ", "key"), meaning), width, _COLUMN)
        return lines

    return Reader("help", write)
