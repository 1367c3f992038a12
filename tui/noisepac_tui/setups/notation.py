"""Reads formulas, conjunctions, rectangles and graphs as people type them, or paste them from the screen."""

import re

from noisepac import Conjunction, Literal, Rectangle, compile_predicate
from noisepac.parameters import ParameterError, out_of_range, require_width, whole
from noisepac.predicates.predicate import Predicate, always

_MAX_LENGTH, _MAX_DEPTH = 4000, 40
_SPELLINGS = {
    "&": r"&&|∧|\band\b",
    "|": r"\|\||∨|\bor\b",
    "~": r"¬|!(?!=)|\bnot\b",
    "!=": "≠",
    "=": "==",
    r"x\1": r"x_?\[?(\d+)\]?",
    "b": r"\blabel\b",
}
_NUMBER = r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf)"
_TOKEN = re.compile(r"x\d{1,6}|true|false|!=|\S")


def _normalised(name: str, text: str) -> str:
    if len(text) > _MAX_LENGTH:
        raise out_of_range(name, text, f"at most {_MAX_LENGTH:,} characters long")
    text = text.lower()
    for spelling, others in _SPELLINGS.items():
        text = re.sub(others, spelling, text)
    return text.strip()


def typeset(formula: str) -> str:
    """A formula that `read_query` accepts, in the signs of the screen."""
    tokens = _TOKEN.findall(_normalised("query", formula))
    return "".join(
        {"&": " ∧ ", "|": " ∨ ", "~": "¬", "=": " = ", "!=": " ≠ "}.get(token, token) for token in tokens
    )


def read_conjunction(name: str, text: str, n: int) -> Conjunction:
    written = _normalised(name, text)
    if written in ("true", "1"):
        return Conjunction()
    if written in ("false", "0"):
        return Conjunction([Literal(0), ~Literal(0)])
    literal = r"(~?)\s*x(\d{1,6})"
    if not re.fullmatch(rf"{literal}(?:[\s&,]+{literal})*", written):
        raise out_of_range(name, text, "literals joined by &, like x0 & ~x3, or true, or false")
    found = [(int(index), not negated) for negated, index in re.findall(literal, written)]
    if max(found)[0] >= n:
        raise out_of_range(name, text, f"written with x0 to x{n - 1}, since n = {n}")
    return Conjunction(Literal(*each) for each in found)


def read_rectangle(name: str, text: str, n: int) -> Rectangle:
    """Axes that the text leaves out are unbounded."""
    side = rf"\[\s*({_NUMBER})\s*,\s*({_NUMBER})\s*\]"
    written = text.lower().replace("∞", "inf").strip()
    sides = [(float(low), float(high)) for low, high in re.findall(side, written[:_MAX_LENGTH])]
    if not 0 < len(sides) <= n or re.sub(side, "", written).strip(" x×*,"):
        raise out_of_range(name, text, f"at most n = {n} intervals, like [0.3, 0.7] x [0.2, 0.6]")
    sides += [(float("-inf"), float("inf"))] * (n - len(sides))
    return Rectangle(*zip(*sides, strict=True))


def read_edges(text: str, n: int) -> list[tuple[int, int]]:
    edge = r"(\d{1,6})\s*[-–]\s*(\d{1,6})"
    if re.sub(edge, "", text).strip(" ,;"):
        raise out_of_range("edges", text, "pairs of vertices, like 0-1 1-2 2-0, or random")
    pairs = [sorted(whole("vertex", int(end), 0, n - 1) for end in ends) for ends in re.findall(edge, text)]
    if any(i == j for i, j in pairs):
        raise out_of_range("edges", text, "pairs of two different vertices")
    return sorted({(i, j) for i, j in pairs})


def read_query(text: str, n: int) -> Predicate:
    """A formula in the bits and the label b. Comparisons bind tightest, as in `x0 = 0 & b = 1`."""
    reader = _FormulaReader(text, n)
    query = reader.disjunction(0)
    if reader.tokens:
        raise reader.refusal()
    return query


class _FormulaReader:
    def __init__(self, text: str, n: int) -> None:
        self._text, self._n = text, n
        self.tokens = _TOKEN.findall(_normalised("query", text))[::-1]

    def refusal(self) -> ParameterError:
        return out_of_range("query", self._text, "a formula like ~x0 & b, made with ~ & | = != and brackets")

    def disjunction(self, depth: int) -> Predicate:
        query = self._conjunction(depth)
        while self._take("|"):
            query |= self._conjunction(depth)
        return query

    def _conjunction(self, depth: int) -> Predicate:
        query = self._equation(depth)
        while self._take("&"):
            query &= self._equation(depth)
        return query

    def _equation(self, depth: int) -> Predicate:
        left = self._atom(depth)
        if not (sign := self._take("=", "!=")):
            return left
        right = self._atom(depth)
        equal = (left & right) | (~left & ~right)
        return equal if sign == "=" else ~equal

    def _atom(self, depth: int) -> Predicate:
        if depth > _MAX_DEPTH or not self.tokens:
            raise self.refusal()
        if self._take("~"):
            return ~self._atom(depth + 1)
        if self._take("("):
            inner = self.disjunction(depth + 1)
            if not self._take(")"):
                raise self.refusal()
            return inner
        if self._take("true", "1"):
            return always(False)
        if self._take("false", "0"):
            return ~always(False)
        if self._take("b"):
            return compile_predicate(lambda x, b: b == 1, self._n, False)
        if not re.fullmatch(r"x\d+", token := self.tokens.pop()):
            raise self.refusal()
        require_width((index := int(token[1:])) + 1, self._n)
        return compile_predicate(lambda x, b: x[index] == 1, self._n, False)

    def _take(self, *wanted: str) -> str:
        return str(self.tokens.pop()) if self.tokens and self.tokens[-1] in wanted else ""
