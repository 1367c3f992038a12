"""A decision list beside the target's, with the share of points that each rule decides."""

from functools import lru_cache

from noisepac import DecisionList, Hypothesis, Instance
from noisepac.predicates.diagram import TRUE, both, negation
from noisepac_tui.drawing.spans import Line, Span, bad, beside, line, muted
from noisepac_tui.pictures.facts import HIDDEN

_NO_HYPOTHESIS = ["It appears when you return it,", "or pass it to noisepac.show(h)."]


def rule_lists(
    instance: Instance, h: Hypothesis | None, revealed: bool, width: int, height: int
) -> list[Line]:
    if isinstance(h, DecisionList) and h.width <= instance.n:
        left = _rules(instance, h, "learned", revealed, height - 1)
    else:
        left = [line(muted(text)) for text in _NO_HYPOTHESIS]
    right = _rules(instance, instance.target, "secret", True, height - 1) if revealed else [[HIDDEN]]
    columns = line(muted(f"{'decides':>8}{'wrong':>7}" * (revealed and isinstance(h, DecisionList))))
    left_heading = line(Span(f"{'your list':<22}", "learned strong"), *columns)
    right_heading = line(Span(f"{'the target':<22}", "secret strong"), muted(f"{'decides':>8}" * revealed))
    return beside([left_heading, *left], max(40, width // 2), [right_heading, *right])


@lru_cache(maxsize=16)
def _rules(instance: Instance, h: DecisionList, role: str, revealed: bool, room: int) -> list[Line]:
    mass, positives = instance.distribution.mass, instance.target.diagram
    rules = [
        (f"{'elif' if i else 'if':<4} {z!r:>4} then {bit}", z.diagram, bit)
        for i, (z, bit) in enumerate(h.rules)
    ]
    rules.append((f"else {h.default}", TRUE, h.default))
    lines, undecided = [], TRUE
    for text, condition, bit in rules[: room - (len(rules) > room)]:
        decided, undecided = both(undecided, condition), both(undecided, negation(condition))
        row = [Span(f"{text:<22}", role)]
        if revealed:
            wrong = mass(decided, negation(positives) if bit else positives)
            row += [Span(f"{mass(decided):>8.3f}"), bad(f" ✗{wrong:.3f}" if wrong else "")]
        lines.append(row)
    return lines + [line(muted(f"… and {len(rules) - len(lines)} more"))] * (len(rules) > room)
