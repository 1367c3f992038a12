"""Holds millions of events: the common kinds are packed as bytes, at a tenth of their size as objects."""

import marshal
from array import array
from collections.abc import Hashable
from typing import Any

import numpy as np

from noisepac.oracles.events import Counted, Queried
from noisepac_tui.recording.steps import Event, Output, Sample

_WHOLE, _EXAMPLE, _QUERY, _COUNT = range(4)
_ROOM_FOR_ROWS = 48 << 20
_ROWS_ALWAYS_KEPT = 20
_OBJECT_BYTES = 200
_BITS = np.zeros(1, np.uint8), np.ones(1, np.uint8)


class Interned:
    """Gives equal values one number."""

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}
        self.values: list[Any] = []

    def number(self, value: Hashable) -> int:
        if (found := self._numbers.get(value)) is None:
            self.values.append(value)
            found = self._numbers[value] = len(self.values) - 1
        return found


class EventStore:
    def __init__(self) -> None:
        self._packed = bytearray()
        self._offsets = array("I", [0])
        self._shared = Interned()
        self._whole: list[Event] = []
        self._whole_bytes = 0

    @property
    def bytes_used(self) -> int:
        return len(self._packed) + self._whole_bytes + 4 * _OBJECT_BYTES * len(self._shared.values)

    def append(self, event: Event) -> None:
        self._packed += marshal.dumps(self._fields(event))
        self._offsets.append(len(self._packed))

    def __getitem__(self, index: int) -> Event:
        kind, *fields = marshal.loads(self._packed[self._offsets[index] : self._offsets[index + 1]])
        if kind == _EXAMPLE:
            row, dtype, label, flipped = fields
            X = np.frombuffer(row, dtype).reshape(1, -1)
            return Sample(X, _BITS[label], _BITS[flipped], None, 1, label, flipped, 1)
        if kind == _QUERY:
            return Queried(self._shared.values[fields[0]], *fields[1:])
        if kind == _COUNT:
            return Counted(self._shared.values[fields[0]], *fields[1:])
        return self._whole[int(fields[0])]

    def _fields(self, event: Event) -> tuple[Any, ...]:
        if isinstance(event, Counted):
            return _COUNT, self._shared.number(event.predicates), event.m, event.counts
        if isinstance(event, Queried):
            numbers = float(event.tau), float(event.answer), float(event.truth)
            return _QUERY, self._shared.number(event.predicate), *numbers
        if isinstance(event, Sample):
            if event.is_single:
                return _EXAMPLE, event.X.tobytes(), event.X.dtype.char, event.ones, event.flips
            event = self._affordable(event)
            self._whole_bytes += _size(event)
        self._whole_bytes += _OBJECT_BYTES + (len(event.text) if isinstance(event, Output) else 0)
        self._whole.append(event)
        return _WHOLE, len(self._whole) - 1

    def _affordable(self, sample: Sample) -> Sample:
        """The sample, or as many first rows as half of the remaining room holds."""
        room, size = (_ROOM_FOR_ROWS - self._whole_bytes) // 2, _size(sample)
        if size <= room:
            return sample
        kept = max(_ROWS_ALWAYS_KEPT, sample.rows * room // size)
        y, flipped, counts = (None if part is None else part[:kept].copy() for part in sample[1:4])
        return sample._replace(X=sample.X[:kept].copy(), y=y, flipped=flipped, counts=counts)


def _size(sample: Sample) -> int:
    return sum(_OBJECT_BYTES + part.nbytes for part in sample[:4] if part is not None)
