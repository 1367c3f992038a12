"""Bar charts as inline SVG, which needs no script and prints well."""

from collections.abc import Sequence
from html import escape

from noisepac_grader.results import Histogram

_LEFT, _RIGHT, _TOP, _BASE, _WIDTH, _HEIGHT = 14, 386, 30, 104, 400, 140


def trial_plot(histogram: Histogram) -> str:
    """How a measure fell over the trials, with the bars beyond its limit marked."""
    bins, within = len(histogram.counts), histogram.bins_within_limit
    beyond = sum(histogram.counts[within:])
    limit = f"{histogram.limit_name} = {histogram.limit:.3g}"
    x = _x(within, bins)
    marker = f'<path class="limit" d="M{x} 14V{_BASE}"/>{_text(x, 10, limit)}'
    caption = f"{histogram.measure}: {beyond} of {sum(histogram.counts)} trials above {histogram.limit_name}"
    styles = ["good"] * within + ["bad"] * (bins - within)
    return _chart(histogram.counts, styles, histogram.width * bins, caption, marker, "+")


def score_plot(totals: Sequence[float], maximum: float, bins: int = 10) -> str:
    counts = [0] * bins
    for total in totals:
        counts[min(bins - 1, int(round(bins * total / maximum, 9))) if maximum else 0] += 1
    return _chart(counts, ["plain"] * bins, maximum, "total marks, with the number of students on each bar")


def _chart(
    counts: Sequence[int], styles: Sequence[str], end: float, caption: str, extra: str = "", beyond: str = ""
) -> str:
    bins, tallest = len(counts), max([*counts, 1])
    parts = []
    for index, (count, style) in enumerate(zip(counts, styles, strict=False)):
        if count:
            left, height = _x(index, bins), max(1, round((_BASE - _TOP) * count / tallest))
            width = max(1, _x(index + 1, bins) - left - 2)
            parts.append(f'<path class="{style}" d="M{left + 1} {_BASE}v-{height}h{width}v{height}z"/>')
            if width >= 6 * len(str(count)):
                parts.append(_text(left + 1 + width // 2, _BASE - height - 3, str(count)))
    ticks = [
        _text(_x(step, 2), _BASE + 14, f"{end * step / 2:.4g}" + beyond * (step == 2)) for step in range(3)
    ]
    return (
        f'<svg class="plot" viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{escape(caption)}">'
        f'{"".join(parts)}<path class="axis" d="M{_LEFT} {_BASE}H{_RIGHT}"/>{extra}{"".join(ticks)}'
        f"{_text(_WIDTH // 2, _HEIGHT - 5, caption)}</svg>"
    )


def _x(edge: int, bins: int) -> int:
    return _LEFT + round((_RIGHT - _LEFT) * min(edge, bins) / max(bins, 1))


def _text(x: int, y: int, text: str) -> str:
    return f'<text x="{x}" y="{y}">{escape(text)}</text>'
