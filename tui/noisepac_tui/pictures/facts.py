"""The two lines that are always on show: the hypothesis with its error, and the target with the cost."""

import re

from noisepac import Conjunction, Hypothesis, Instance, Rectangle
from noisepac_tui.drawing.numbers import chance, counted, is_within
from noisepac_tui.drawing.spans import Line, Span, apart, bad, good, learned, line, muted, secret
from noisepac_tui.recording.steps import Step

HIDDEN = Span("hidden (t shows it)", "muted", "reveal")


def written(h: object) -> str:
    """As the library writes it, with shorter numbers, and with the constants spelled out."""
    if isinstance(h, Rectangle):
        sides = {*h.low, *h.high}
        if len(set(map(chance, sides))) == len(sides):
            return re.sub(r"\b0\.\d{4,}", lambda number: chance(float(number[0])), repr(h))
    if isinstance(h, Conjunction) and len({z.index for z in h}) < len(h):
        return f"always 0: {h}"
    if isinstance(h, Conjunction) and not h.literals:
        return "true (always 1)"
    return str(h)


def verdict(name: str, value: float, limit_name: str, limit: float | None) -> Span:
    if limit is None:
        return secret(f"{name} {chance(value)}")
    if is_within(value, limit):
        return good(f"✓ {name} {chance(value)} ≤ {limit_name} = {chance(limit)}")
    return bad(f"✗ {name} {chance(value)} > {limit_name} = {chance(limit)}")


def spent(queries: int, examples: float) -> Span:
    return muted(f"spent {counted(examples, 'example')}, {counted(queries, 'query', 'queries')}")


def labelled(label: str, value: Span, right: Span, width: int) -> Line:
    return apart(line(muted(f"{label:<11}"), value), [right], width)


def hypothesis_fact(h: Hypothesis | None, error: float | None, epsilon: float | None, width: int) -> Line:
    shown = learned(f"h = {written(h)}") if h else muted("none yet")
    return labelled(
        "hypothesis", shown, Span("") if error is None else verdict("error", error, "ε", epsilon), width
    )


def target_fact(instance: Instance | None, step: Step, revealed: bool, width: int) -> Line:
    target = (
        muted("none")
        if instance is None
        else secret(f"c = {written(instance.target)}")
        if revealed
        else HIDDEN
    )
    return labelled("target", target, spent(step.queries, step.examples), width)
