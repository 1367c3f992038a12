"""Diagrams written as mathematics."""

import math

from noisepac.predicates.diagram import BIT_CUTS, FALSE, TRUE, Node, negation

_MAX_TESTS = 24


def formula(if_0: Node, if_1: Node, real: bool) -> str:
    """The predicate that is `if_0` when the label b is 0 and `if_1` when it is 1."""
    writer = _Writer(real)
    if if_0 is if_1:
        return writer.write(if_0)
    if FALSE not in (if_0, if_1) and negation(if_0) is if_1:
        text = min(
            (writer.write(if_0), "≠"), (_Writer(real).write(if_1), "="), key=lambda it: it[0].count("∨")
        )
        return f"({text[0]}) {text[1]} b" if " " in text[0] else f"{text[0]} {text[1]} b"
    return writer.choice([("b = 0", if_0), ("b = 1", if_1)], test_last=True)


class _Writer:
    def __init__(self, real: bool) -> None:
        self._real = real
        self._room = _MAX_TESTS

    def write(self, node: Node) -> str:
        if not node.children:
            return "true" if node is TRUE else "false"
        self._room -= 1
        if self._room < 0:
            return "…"
        if node.cuts == BIT_CUTS and not self._real:
            tests = [f"¬x{node.index}", f"x{node.index}"]
        else:
            edges = [-math.inf, *node.cuts, math.inf]
            tests = [_interval(f"x{node.index}", *edges[i : i + 2]) for i in range(len(node.children))]
        return self.choice(list(zip(tests, node.children, strict=True))[: _MAX_TESTS + 1])

    def choice(self, cases: list[tuple[str, Node]], test_last: bool = False) -> str:
        sure = [test for test, child in cases if child is TRUE]
        open_cases = [(test, child) for test, child in cases if child.children]
        if sure and len(open_cases) == 1 and len(sure) == len(cases) - 1:
            return " ∨ ".join([*sure, _grouped(self.write(open_cases[0][1]), "∧")])
        terms = []
        for test, child in open_cases:
            rest = _grouped(self.write(child), "∨")
            terms.append(f"{rest} ∧ {test}" if test_last else f"{test} ∧ {rest}")
        if len(terms) == 1 and not sure:
            return terms[0]
        return " ∨ ".join([*sure, *(f"({term})" for term in terms)])


def _grouped(text: str, connective: str) -> str:
    """The text, in brackets if `connective` occurs in it outside any."""
    depth = 0
    for character in text:
        depth += (character == "(") - (character == ")")
        if character == connective and depth == 0:
            return f"({text})"
    return text


def _rounder(cut: float) -> tuple[float, bool]:
    """x < cut is also x <= the float before it. Gives the shorter number, and True for the latter."""
    before = math.nextafter(cut, -math.inf)
    return (before, True) if len(repr(before)) < len(repr(cut)) else (cut, False)


def _interval(name: str, low: float, high: float) -> str:
    if high == math.nextafter(low, math.inf) and low > -math.inf:
        return f"{name} = {low:.8g}"
    (start, open_start), (end, closed_end) = _rounder(low), _rounder(high)
    if high == math.inf:
        return f"{name} {'>' if open_start else '≥'} {start:.8g}"
    upper = f"{name} {'≤' if closed_end else '<'} {end:.8g}"
    return upper if low == -math.inf else f"{start:.8g} {'<' if open_start else '≤'} {upper}"
