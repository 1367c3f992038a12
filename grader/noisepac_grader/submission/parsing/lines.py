"""Finds where logical lines end in text that Python's own tokenizer would give up on."""

import re

# Atomic groups, because Debian 12's Python 3.11.2 mismatches a group with a possessive quantifier.
_TOKEN = re.compile(
    r"""
      \#[^\n]*
    | \"\"\"(?>(?:[^"\\]++|\\.|"(?!""))*)(?:\"\"\"|\\?\Z)
    | '''(?>(?:[^'\\]++|\\.|'(?!''))*)(?:'''|\\?\Z)
    | "(?>(?:[^"\\\n]++|\\.)*)"?
    | '(?>(?:[^'\\\n]++|\\.)*)'?
    | \\\n
    | [][(){}\n]
    """,
    re.VERBOSE | re.DOTALL,
)
# No expression goes on like this, so a bracket that is still open here was never closed.
_SURELY_A_STATEMENT = re.compile(r"(?:def|class|import|while|try|with)\b|from [\w.]+ import\b")
_MARGIN = re.compile(r"[^\s#)\]}]")
_MAX_WASTE = 1_000_000


def line_end(text: str, start: int) -> int:
    """The offset just past the physical line."""
    return text.find("\n", start) + 1 or len(text)


class LogicalLines:
    def __init__(self, text: str) -> None:
        self._text = text
        self._wasted = 0  # characters scanned for brackets that never closed

    def end(self, start: int) -> int:
        """The offset just past the logical line. An unclosed bracket ends at the next unindented line."""
        text = self._text
        depth = first_margin = 0
        for token in _TOKEN.finditer(text, start):
            mark, after = token[0], token.end()
            if mark in "([{":
                depth += 1
            elif mark in ")]}":
                depth -= 1
            elif mark == "\n":
                if depth <= 0:
                    return after
                if _MARGIN.match(text, after):
                    first_margin = first_margin or after
                    if self._wasted > _MAX_WASTE:
                        return after
                    if _SURELY_A_STATEMENT.match(text, after):
                        return self._give_up(first_margin, after)
        return self._give_up(first_margin, len(text)) if depth > 0 and first_margin else len(text)

    def _give_up(self, end: int, scanned_to: int) -> int:
        self._wasted += scanned_to - end
        return end
