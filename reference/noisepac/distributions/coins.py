"""Exact biased coins at one random byte each."""

from functools import lru_cache

import numpy as np

_BLOCK = 1 << 17  # small enough to stay in the processor's cache


def _random_bytes(rng: np.random.Generator, count: int) -> np.ndarray:
    words = rng.integers(1 << 64, size=(count + 7) // 8, dtype=np.uint64)
    return words.view(np.uint8)[:count]


@lru_cache(maxsize=64)
def _digits(packed: bytes) -> tuple[bytes, np.ndarray] | None:
    """The first byte of each probability and what is left of it, or None if all the coins are fair."""
    p = np.frombuffer(packed)
    first_byte = np.minimum(np.floor(256 * p), 255)
    return None if np.all(p == 0.5) else (first_byte.astype(np.uint8).tobytes(), 256 * p - first_byte)


def toss(rng: np.random.Generator, p: np.ndarray, m: int) -> np.ndarray:
    """m rows of independent uint8 bits; column j is 1 with probability p[j].

    A uniform number is below p if its first byte is below p's. Only on a tie are more digits drawn.
    """
    n = len(p)
    if not (digits := _digits(p.tobytes())):
        return np.unpackbits(_random_bytes(rng, (m * n + 7) // 8), count=m * n).reshape(m, n)
    first_bytes, remainder = digits
    limits = np.frombuffer(first_bytes * max(1, min(m, _BLOCK // n)), np.uint8)
    bits = np.empty(m * n, np.bool_)
    for start in range(0, m * n, len(limits)):
        block = bits[start : start + len(limits)]
        drawn = _random_bytes(rng, len(block))
        np.less(drawn, limits[: len(block)], out=block)
        ties = (drawn == limits[: len(block)]).nonzero()[0]
        block[ties] = rng.random(len(ties)) < remainder.take(ties % n)
    return bits.view(np.uint8).reshape(m, n)
