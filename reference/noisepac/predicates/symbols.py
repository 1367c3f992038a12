"""The stand-in for a bit, and for every value computed from bits or comparisons.

A Symbol is a diagram whose leaves are the very scalars that a real row would give, and an operator acts on
those. So `~`, `+` and the rest mean what they mean to NumPy. It branches only when Python needs its value.
"""

import operator
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from noisepac.predicates.diagram import Node, combine, leaf, transform, truth, values
from noisepac.predicates.paths import exploring, refuse

MAX_VALUES = 128
_SCALARS = frozenset({bool, int, float, np.bool_, np.int64, np.float64})


class StandIn:
    """Gives NumPy's functions to the stand-ins."""

    __slots__ = ()

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        from noisepac.predicates.rows import apply_ufunc

        return apply_ufunc(ufunc, method, inputs, options)


class Symbol(StandIn):
    __slots__ = ("node",)

    def __init__(self, node: Node) -> None:
        self.node = node

    def __bool__(self) -> bool:
        node = self.node
        return exploring.get().decide(node if node.boolean else truth(node))

    def settled(self) -> Any:
        """The real scalar on the current path."""
        *others, last = values(self.node)
        for option in others:
            if Symbol(transform(_is_value(option), self.node)):
                return option.value
        return last.value

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return np.array(self.settled(), dtype=dtype)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(self.settled(), name)


@lru_cache(maxsize=1 << 10)
def _is_value(option: Node) -> Callable[[Any], np.bool_]:
    return lambda value: np.bool_(value is option.value or value == option.value)


@lru_cache(maxsize=1 << 15, typed=True)
def _operate(function: Callable[..., Any], *operands: Any) -> Symbol:
    nodes = [operand if type(operand) is Node else leaf(operand) for operand in operands]
    with np.errstate(all="ignore"):  # some leaves lie off the current path
        node = transform(function, *nodes) if len(nodes) == 1 else combine(function, *nodes)
    if not node.boolean and len(values(node)) > MAX_VALUES:
        refuse(
            f"it computes a number that can take more than {MAX_VALUES} values. "
            "Compare the bits one by one, as in np.all(x[indices] == 1)"
        )
    return Symbol(node)


def operate(function: Callable[..., Any], *operands: Any) -> Any:
    """function(*operands), where some operands may be Symbols."""
    if len(operands) <= 2 and all(type(each) is Symbol or np.isscalar(each) for each in operands):
        return _operate(function, *[each.node if type(each) is Symbol else each for each in operands])
    return function(*[each.settled() if type(each) is Symbol else each for each in operands])


def _binary(function: Callable[[Any, Any], Any], reflected: bool) -> Callable[[Symbol, Any], Any]:
    def method(self: Symbol, other: Any) -> Any:
        if type(other) is Symbol:
            other = other.node
        elif isinstance(other, StandIn | np.ndarray):
            return NotImplemented
        elif type(other) not in _SCALARS:
            return operate(function, other, self) if reflected else operate(function, self, other)
        return _operate(function, other, self.node) if reflected else _operate(function, self.node, other)

    def quick_method(self: Symbol, other: Any) -> Any:
        return _operate(function, self.node, other) if type(other) in _SCALARS else method(self, other)

    return method if reflected else quick_method


def _unary(function: Callable[[Any], Any]) -> Callable[[Symbol], Symbol]:
    return lambda self: _operate(function, self.node)


def _on_real_value(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda self, *arguments: function(self.settled(), *arguments)


for _name in "eq", "ne", "lt", "le", "gt", "ge":
    setattr(Symbol, f"__{_name}__", _binary(getattr(operator, _name), reflected=False))
for _name in "add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor", "lshift", "rshift":
    setattr(Symbol, f"__{_name}__", _binary(getattr(operator, f"__{_name}__"), reflected=False))
    setattr(Symbol, f"__r{_name}__", _binary(getattr(operator, f"__{_name}__"), reflected=True))
for _name in "neg", "pos", "abs", "invert":
    setattr(Symbol, f"__{_name}__", _unary(getattr(operator, _name)))
for _conversion in int, float, operator.index, hash, round, str, repr, format:
    setattr(Symbol, f"__{_conversion.__name__}__", _on_real_value(_conversion))
