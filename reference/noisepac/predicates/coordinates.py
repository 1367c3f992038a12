"""The stand-in for a real coordinate, or for a monotone function of one."""

import math
import operator
import struct
import sys
from bisect import bisect_left
from collections.abc import Callable
from typing import Any, NoReturn

from noisepac.predicates.diagram import FALSE, Node, at_least, both, negation
from noisepac.predicates.paths import refuse
from noisepac.predicates.symbols import StandIn, Symbol

_LARGEST: int = struct.unpack("q", struct.pack("d", sys.float_info.max))[0]


def _unsupported(*_: object) -> NoReturn:
    refuse("it does more with a real coordinate than compare it with a number. Write tests like x[j] < 0.4")


def _number(value: Any) -> float:
    return float(value) if hasattr(value, "__float__") else _unsupported()


def _first_float(holds: Callable[[float], bool]) -> float:
    """The least float at which a rising test holds, found by bisection so that rounding is respected."""
    if holds(0.0):
        last = bisect_left(range(_LARGEST + 1), True, key=lambda rank: not holds(-_float_at(rank))) - 1
        return -math.inf if last == _LARGEST else -_float_at(last)
    return _float_at(bisect_left(range(_LARGEST + 1), True, key=lambda rank: holds(_float_at(rank))))


def _float_at(rank: int) -> float:
    return float(struct.unpack("d", struct.pack("q", rank))[0])


class Coordinate(StandIn):
    """rising(x[index]) times sign, where `rising` never decreases and None is the identity."""

    __slots__ = ("index", "rising", "sign")

    def __init__(self, index: int, sign: int = 1, rising: Callable[[float], float] | None = None) -> None:
        self.index, self.sign, self.rising = index, sign, rising

    def _rising_reaches(self, level: float) -> Node:
        rising = self.rising
        return at_least(self.index, _first_float(lambda x: rising(x) >= level) if rising else level)

    def _reaches(self, level: float) -> Node:
        if math.isnan(level):
            return FALSE
        if self.sign > 0:
            return self._rising_reaches(level)
        return negation(self._rising_reaches(math.nextafter(-level, math.inf)))

    def __ge__(self, other: Any) -> Symbol:
        return Symbol(self._reaches(_number(other)))

    def __gt__(self, other: Any) -> Symbol:
        return Symbol(self._reaches(math.nextafter(_number(other), math.inf)))

    def __le__(self, other: Any) -> Symbol:
        return -self >= -_number(other)

    def __lt__(self, other: Any) -> Symbol:
        return -self > -_number(other)

    def __eq__(self, other: Any) -> Any:
        return Symbol(both((self >= other).node, (self <= other).node))

    def __ne__(self, other: Any) -> Any:
        return Symbol(negation((self == other).node))

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __neg__(self) -> "Coordinate":
        return Coordinate(self.index, -self.sign, self.rising)

    def __pos__(self) -> "Coordinate":
        return self

    def __abs__(self) -> "Coordinate":
        return self if self >= 0 else -self

    def _then(self, step: Callable[[float, float], float], constant: float, sign: int) -> "Coordinate":
        if not math.isfinite(constant):
            _unsupported()
        before = self.rising or float
        return Coordinate(self.index, sign, lambda x: step(before(x), constant))

    def __add__(self, other: Any) -> "Coordinate":
        return self._then(operator.add, self.sign * _number(other), self.sign)

    def __sub__(self, other: Any) -> "Coordinate":
        return self + -_number(other)

    def __rsub__(self, other: Any) -> "Coordinate":
        return (-self).__add__(other)

    def _scaled(self, step: Callable[[float, float], float], factor: float) -> "Coordinate":
        if factor == 0:
            _unsupported()
        signed = self if factor > 0 else -self
        return signed if abs(factor) == 1 else self._then(step, abs(factor), signed.sign)

    def __mul__(self, other: Any) -> "Coordinate":
        return self._scaled(operator.mul, _number(other))

    def __truediv__(self, other: Any) -> "Coordinate":
        return self._scaled(operator.truediv, _number(other))

    __radd__, __rmul__ = __add__, __mul__
    __float__ = __int__ = __hash__ = __round__ = __array__ = __repr__ = _unsupported
    __pow__ = __rpow__ = __rtruediv__ = __mod__ = __floordiv__ = _unsupported
