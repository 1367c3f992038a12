"""What it would cost the grader to rebuild a value, found before any of it is built."""

from collections.abc import Iterable

from noisepac_grader.worker.values import Array, Box, Chi, Collection, Literals, Mapping, Rules, Tagged, Value

MAX_WEIGHT = 1 << 26  # roughly in bytes
MAX_KEYS = 10_000
_SCALAR = 16
_OBJECT = 256
_KEY = MAX_WEIGHT // (MAX_KEYS + 500)  # keys with equal hashes take quadratic time
_LEAST_BYTES_PER_NODE = 7


def weight(values: Iterable[Value]) -> int:
    return sum([_OBJECT + _contents(value) if isinstance(value, Tagged) else _SCALAR for value in values])


def _contents(value: Tagged) -> int:
    match value:
        case Literals():
            return _OBJECT * len(value.codes)
        case Rules():
            return _OBJECT * len(value.rules)
        case Box():
            return _OBJECT * len(value.low)
        case Collection():
            return weight(value.items) + _KEY * len(value.items) * (value.kind == "set")
        case Mapping():
            return sum([_KEY + weight(pair) for pair in value.items])
        case Chi():  # a node keeps a bit for each coordinate
            return len(value.tree) // _LEAST_BYTES_PER_NODE * (_OBJECT + max(0, value.n) // 8)
        case Array() if not value.data:  # its rows take no bytes, but listing them does
            rows = 1
            for size in value.shape[:4]:
                rows *= max(1, abs(size))
            return _OBJECT * rows
    return 0
