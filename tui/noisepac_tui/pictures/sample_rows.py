"""A large draw as a table whose rows are written only when they are looked at."""

from collections.abc import Sequence
from typing import Any

from noisepac_tui.drawing.numbers import amount, counted
from noisepac_tui.drawing.spans import Line, learned, line, muted, secret, strong
from noisepac_tui.pictures.narration import point
from noisepac_tui.recording.steps import Sample


class SampleRows(Sequence[Line]):
    def __init__(self, sample: Sample, revealed: bool) -> None:
        self._sample, self._revealed = sample, revealed
        summary = counted(sample.m, "example")
        if sample.counts is not None:
            summary += f" in {counted(sample.rows, 'distinct row')}"
        if len(sample.X) < sample.rows:
            summary += f"; the first {amount(len(sample.X))} rows were kept"
        self._heading = [line(strong(summary), muted("   x0 is on the left")), []]

    def __len__(self) -> int:
        return len(self._heading) + len(self._sample.X)

    def __getitem__(self, index: Any) -> Any:
        if (i := range(len(self))[index] - len(self._heading)) < 0:
            return self._heading[i]
        X, y, flipped, counts = self._sample[:4]
        row = line(muted(f"{amount(i + 1):>10}  "), f"x = {point(X[i])}")
        if y is not None:
            row.append(learned(f"  b = {y[i]}"))
        if counts is not None:
            row += line(f"  × {counts[i]:<8,}")
        if self._revealed and flipped is not None:
            row.append(secret("  ↯ flipped" if flipped[i] else " " * 11))
        return row
