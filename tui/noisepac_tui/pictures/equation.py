"""Equation 5.2 with the numbers of one sample."""

from noisepac.algorithms import NoisyStatistics
from noisepac.oracles.events import Counted
from noisepac_tui.drawing.numbers import chance
from noisepac_tui.drawing.spans import Line, Span, learned, line, muted, shortened, strong, wrapped
from noisepac_tui.drawing.spans import bad as raw


def statistics_of(split: Counted) -> NoisyStatistics:
    in_x1, true_in_x1, true_in_x2 = split.counts
    return NoisyStatistics(in_x1 / split.m, true_in_x1 / in_x1 if in_x1 else 0.0, true_in_x2 / split.m)


def raw_estimate(split: Counted) -> float:
    return (split.counts[1] + split.counts[2]) / split.m


def split_bar(found: NoisyStatistics, width: int) -> list[Line]:
    """The sample as one bar: X1 on the left and X2 on the right, solid where χ holds."""
    cells = width - 1
    left = round(found.p1 * cells)
    in_x1, in_x2 = round(found.q * left), min(cells - left, round(found.r * cells))
    bar = line(
        learned("█" * in_x1 + "░" * (left - in_x1)), strong("┃"), "█" * in_x2 + "░" * (cells - left - in_x2)
    )
    return [line(learned("X1: label matters"), "X2: it does not".rjust(width - 17)), bar]


def equation(found: NoisyStatistics | None, eta: float, region: str, width: int, height: int) -> list[Line]:
    """Before there is a sample, `found` is None and the letters stand alone."""
    p1, q, r = (f"{value:.3f}" for value in found) if found else ["?"] * 3
    gap: list[Line] = [[]] * (height > 12)
    terms = [("p1", p1, "Pr[x in X1]"), ("q", q, "Pr[χ | X1], noisy"), ("r", r, "Pr[χ and X2]")]
    lines = split_bar(found or NoisyStatistics(0.5, 0, 0), width)
    lines += [line(muted(shortened(f"█ χ holds   X1 is {region}", width))), *gap]
    lines += [line(strong(f"{name:<2}"), f" = {value:<7}", muted(meaning)) for name, value, meaning in terms]
    lines += [*gap, line(strong("P = p1 (q − η)/(1 − 2η) + r"), muted("  Eq. 5.2"))]
    if found:
        lines += wrapped([Span(f"  = {p1} ({q} − {chance(eta)})/{chance(1 - 2 * eta)} + {r}")], width, 4)
        lines.append(line(learned(f"● corrected {found.corrected(eta):.4f}")))
        lines.append(line(raw(f"× raw       {found.p1 * found.q + found.r:.4f}"), muted(" = p1 q + r")))
    return lines
