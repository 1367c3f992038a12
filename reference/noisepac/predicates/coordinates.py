"""The stand-in for a real coordinate, and for shifts, multiples and absolute values of one."""

import math
import operator
import struct
from bisect import bisect_left
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, NoReturn

import numpy as np

from noisepac.predicates.chains import flag
from noisepac.predicates.diagram import FALSE, TRUE, Node, at_least, both, either, negation
from noisepac.predicates.paths import refuse
from noisepac.predicates.symbols import StandIn, Symbol
from noisepac.predicates.work import charge

Step = Callable[[float, float], float]

_RANK_OF_INFINITY: int = struct.unpack("q", struct.pack("d", math.inf))[0]
_PYTHON_NUMBERS = (float, int, bool)


def _unsupported(*_: object, **__: object) -> NoReturn:
    refuse("it does more with a real coordinate than compare it with a number. Write tests like x[j] < 0.4")


def _float_at(rank: int) -> float:
    return math.copysign(struct.unpack("d", struct.pack("q", abs(rank)))[0], rank)


@lru_cache(maxsize=1 << 12)
def _least_reaching(step: Step, constant: float, level: float) -> float:
    """The least float v with step(v, constant) >= level, found by bisection so that rounding is respected."""
    if step(-math.inf, constant) >= level:
        return -math.inf
    sign = -1 if step(0.0, constant) >= level else 1
    beyond = lambda rank: (step(sign * _float_at(rank), constant) >= level) == (sign > 0)
    rank = bisect_left(range(_RANK_OF_INFINITY), True, key=beyond)
    return _float_at(rank if sign > 0 else 1 - rank)


def _with_number(method: Callable[["Coordinate", float, type], Any]) -> Callable[["Coordinate", Any], Any]:
    """Gives the method its operand as a float, and the type that arithmetic on the two would have."""

    def operation(self: "Coordinate", other: Any) -> Any:
        if type(other) in _PYTHON_NUMBERS:
            return method(self, float(other), self.kind)
        if type(other) is Symbol:
            return operation(self, other.settled())
        if isinstance(other, np.ndarray | list | tuple):
            return NotImplemented
        if type(other) is Coordinate or not isinstance(other, np.integer | np.floating | np.bool_):
            _unsupported()
        return method(self, float(other), np.float64)

    return operation


def _comparison(region: Callable[["Coordinate", float], Node], nan: Node = FALSE) -> Any:
    def compare(self: "Coordinate", level: float, kind: type) -> Symbol:
        node = region(self, level) if level == level else nan
        return Symbol(flag(node, bool) if kind is float else node)

    return _with_number(compare)


class Coordinate(StandIn):
    """A real number known only by where it is at least each level. `kind` is np.float64 or float."""

    __slots__ = ("kind", "reaches")

    def __init__(self, reaches: Callable[[float], Node], kind: type = np.float64) -> None:
        self.reaches, self.kind = reaches, kind

    @classmethod
    def at(cls, index: int) -> "Coordinate":
        return cls(partial(at_least, index))

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return self.kind

    def _exceeds(self, level: float) -> Node:
        return FALSE if level == math.inf else self.reaches(math.nextafter(level, math.inf))

    def _equals(self, level: float) -> Node:
        return both(self.reaches(level), negation(self._exceeds(level)))

    __ge__ = _comparison(lambda self, level: self.reaches(level))
    __gt__ = _comparison(_exceeds)
    __le__ = _comparison(lambda self, level: negation(self._exceeds(level)))
    __lt__ = _comparison(lambda self, level: negation(self.reaches(level)))
    __eq__ = _comparison(_equals)
    __ne__ = _comparison(lambda self, level: negation(self._equals(level)), nan=TRUE)

    def __bool__(self) -> bool:
        return bool(self != 0)

    def cast(self, kind: type) -> Any:
        if kind in (bool, np.bool_):
            return (self != 0).cast(kind)
        return Coordinate(self.reaches, kind) if kind in (float, np.float64) else _unsupported()

    def item(self) -> Any:
        return self.cast(float)

    def __neg__(self) -> "Coordinate":
        return Coordinate(lambda level: negation(self._exceeds(-level)), self.kind)

    def __pos__(self) -> "Coordinate":
        return self

    def __abs__(self) -> "Coordinate":
        return Coordinate(lambda level: either(self.reaches(level), (-self).reaches(level)), self.kind)

    def _then(self, step: Step, constant: float, kind: type) -> "Coordinate":
        def reaches(level: float) -> Node:
            charge(64)
            return self.reaches(_least_reaching(step, constant, level))

        return Coordinate(reaches, kind)

    def _shifted(self, constant: float, kind: type) -> Any:
        return self._then(operator.add, constant, kind) if math.isfinite(constant) else kind(constant)

    def _scaled(self, factor: float, kind: type, step: Step = operator.mul) -> Any:
        if factor == 0 and step is operator.mul:
            return kind(0)
        if factor == 0 or not math.isfinite(factor):
            _unsupported()
        signed = self if factor > 0 else -self
        return signed.cast(kind) if abs(factor) == 1 else signed._then(step, abs(factor), kind)

    __add__ = __radd__ = _with_number(_shifted)
    __sub__ = _with_number(lambda self, constant, kind: self._shifted(-constant, kind))
    __rsub__ = _with_number(lambda self, constant, kind: (-self)._shifted(constant, kind))
    __mul__ = __rmul__ = _with_number(_scaled)
    __truediv__ = _with_number(partial(_scaled, step=operator.truediv))

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__") or not hasattr(self.kind, name):
            raise AttributeError(name)
        _unsupported()

    __float__ = __int__ = __hash__ = __round__ = __array__ = __repr__ = __format__ = _unsupported
    __pow__ = __rpow__ = __rtruediv__ = __mod__ = __floordiv__ = __trunc__ = _unsupported
