"""The examples needed and the bound, against the noise rate."""

import math

from noisepac_tui.drawing.numbers import amount, brief
from noisepac_tui.drawing.plot import Plot, Scale
from noisepac_tui.drawing.spans import Line, arranged, bad, learned, line, muted, paragraphs, secret
from noisepac_tui.experiments.sweep import ETAS, RUNS, Finding, Sweep


def sweep_plot(sweep: Sweep, width: int, height: int) -> list[Line]:
    findings = list(sweep.findings)
    note = (
        f"Needed: the fewest examples with which at most δ = {sweep.delta:g} of "
        f"{RUNS} runs failed, when every "
        "sample is cut by one factor and η₀ = η. The bound must hold for every target and distribution."
    )
    if any(finding.needed is None for finding in findings):
        note = f"✗ With the whole bound, more than δ = {sweep.delta:g} of {RUNS} runs failed. {note}"
    below = paragraphs(sweep.problem, width, "bad") + paragraphs(note, width, "muted")
    busy = not sweep.finished.is_set()
    room = height - len(below)
    share = max(0.5, 1 - (len(ETAS) + 2.5) / room) if room >= 20 else 0.58
    return (
        arranged(lambda w, h: _plot(findings, w, h), lambda w, h: _table(findings, busy), width, room, share)
        + below
    )


def _plot(findings: list[Finding], width: int, height: int) -> list[Line]:
    sizes = [size for finding in findings for size in finding[1:] if size] or [1, 10]
    decades = Scale(
        10 ** math.floor(math.log10(min(sizes))), 10 ** (1 + math.floor(math.log10(max(sizes)))), True, brief
    )
    plot = Plot(width, height - 1, Scale(0, ETAS[-1]), decades, "η")
    for eta, bound, needed in findings:
        plot.point(eta, bound, *(("■", "secret") if needed else ("✗", "bad")))
        if needed:
            plot.point(eta, needed, "●", "learned")
    return [line(secret("■ the bound"), learned("  ● needed"), muted("  on a log scale")), *plot.lines()]


def _table(findings: list[Finding], busy: bool) -> list[Line]:
    rows = [line(muted(f"{'η':<5}{'bound':>13}{'needed':>13}"))]
    for eta, bound, needed in findings:
        found = learned(f"{amount(needed):>13}") if needed else bad(f"{'✗ fails':>13}")
        rows.append(line(f"{eta:<5g}", secret(f"{amount(bound):>13}"), found))
    return rows + [line(f"{eta:<5g}", muted("measuring…".rjust(26))) for eta in ETAS[len(findings) :][:busy]]
