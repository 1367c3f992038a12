"""Range checks whose messages give the name, the value and the allowed range."""

import math
from typing import Any

MAX_DIMENSION = 20_000
MAX_EXAMPLES = 10**18


class ParameterError(ValueError):
    """An argument is outside its allowed range."""


class IndexPastEnd(ParameterError, IndexError):
    """Something reads a coordinate that the points do not have."""


def out_of_range(name: str, value: object, allowed: str) -> ParameterError:
    shown = repr(value) if isinstance(value, str) else str(value)
    return ParameterError(f"{name} = {shown[:60]} is not allowed: it must be {allowed}")


def number(name: str, value: Any, low: float, high: float, ends: str = "()") -> float:
    """`value` as a float, if it lies between `low` and `high`; `ends` says which of them count."""
    try:
        if low < value < high or (value == low and ends[0] == "[") or (value == high and ends[1] == "]"):
            return float(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise out_of_range(name, value, f"a number in {ends[0]}{low:g}, {high:g}{ends[1]}")


def whole(name: str, value: Any, low: int, high: float = math.inf) -> int:
    """`value` as an int, if it is a whole number from `low` to `high`, whatever its type."""
    try:
        if low <= (rounded := int(value)) <= high and rounded == value:
            return rounded
    except (TypeError, ValueError, OverflowError):
        pass
    span = f"of at least {low}" if high == math.inf else f"from {low} to {high:,}"
    raise out_of_range(name, value, f"a whole number {span}")


def accuracy(value: float, name: str = "epsilon") -> float:
    return number(name, value, 0, 1)


def confidence(value: float) -> float:
    return number("delta", value, 0, 1)


def tolerance(value: float) -> float:
    return number("tau", value, 0, 1, "(]")


def noise_rate(value: float, name: str = "eta") -> float:
    return number(name, value, 0, 0.5, "[)")


def dimension(value: int) -> int:
    return whole("n", value, 1, MAX_DIMENSION)


def sample_size(value: float) -> int:
    return whole("m", value, 0, MAX_EXAMPLES)


def require_width(width: int, n: int) -> None:
    """Refuse something that reads `width` coordinates on points that have only n."""
    if width > n:
        raise IndexPastEnd(*out_of_range("index", width - 1, f"from 0 to {n - 1}, since n = {n}").args)
