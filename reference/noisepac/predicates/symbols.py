"""The stand-in for a bit, and for every value computed from bits or comparisons.

A Symbol is a diagram whose leaves are the very scalars that a real row would give, and an operator acts on
those. So `~`, `+` and the rest mean what they mean to NumPy. It branches only when Python needs its value.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from noisepac.predicates import chains
from noisepac.predicates.chains import EXACT_TYPES, JOINS, Chain, condition_of, diagram_of, flag, kind_of
from noisepac.predicates.diagram import FALSE, TRUE, Node, combine, leaf, transform, truth, values
from noisepac.predicates.paths import exploring, refuse
from noisepac.predicates.work import charge, remembered

MAX_VALUES = 128
_MIRRORED: dict[Any, Any] = {}  # a < b is b > a
for _family in (
    (operator.eq, operator.ne, operator.lt, operator.gt, operator.le, operator.ge),
    (np.equal, np.not_equal, np.less, np.greater, np.less_equal, np.greater_equal),
):
    _MIRRORED.update({_family[i]: _family[j] for i, j in enumerate((0, 1, 3, 2, 5, 4))})


class StandIn:
    """Gives NumPy's functions to the stand-ins. Each reports the class of what it stands for."""

    __slots__ = ()

    def cast(self, kind: type) -> Any:
        """kind(self), for a type of number."""
        raise NotImplementedError

    def astype(self, dtype: Any) -> Any:
        return self.cast(np.dtype(dtype).type)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        from noisepac.predicates.rows import apply_ufunc

        return apply_ufunc(ufunc, method, inputs, options)

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        from noisepac.predicates.array_functions import apply_function

        return apply_function(function, arguments, options)

    def __deepcopy__(self, memo: object) -> Any:
        return self.__copy__()

    def __copy__(self) -> Any:
        return self


class Symbol(StandIn):
    __slots__ = ("_condition", "source")

    def __init__(self, source: Node | Chain) -> None:
        self.source = source
        self._condition = None
        if type(source) is Node and (source.boolean or source.reads.bit_count() == len(source.cuts) == 1):
            self._condition = truth(source)

    @property
    def node(self) -> Node:
        return diagram_of(self.source)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return kind_of(self.source)

    def __bool__(self) -> bool:
        return exploring.get().decide(self._condition or condition_of(self.source))

    def settled(self) -> Any:
        """The real scalar on the current path."""
        charge(3)
        node, decide = self.node, exploring.get().decide
        *others, last = values(node)
        for option in others:
            if decide(chains.takes_value(node, option)):
                return option.value
        return last.value

    def cast(self, kind: type) -> "Symbol":
        source = self.source
        if isinstance(source, Chain) and kind in EXACT_TYPES:
            if kind in (bool, np.bool_) or source.join is not operator.add:
                return Symbol(flag(condition_of(source), kind))
            return Symbol(source._replace(kind=kind))
        return _operate(kind, source)

    def item(self) -> "Symbol":
        return self.cast(type(self.__class__(0).item()))

    def all(self) -> "Symbol":
        return self.cast(np.bool_)

    any = all

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return np.array(self.settled(), dtype=dtype)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(self.settled(), name)


def truth_of(value: Any) -> Node:
    if type(value) is Symbol:
        return value._condition or condition_of(value.source)
    return TRUE if value else FALSE


@remembered(1 << 15)
def _operate(function: Callable[..., Any], *operands: Any) -> Symbol:
    sources = [each if type(each) is Node or type(each) is Chain else leaf(each) for each in operands]
    with np.errstate(all="ignore"):  # some leaves lie off the current path
        if len(sources) == 2 and (shortcut := _without_diagrams(function, *sources)):
            return Symbol(shortcut)
        nodes = list(map(diagram_of, sources))
        if any(len(values(node)) > MAX_VALUES for node in nodes if not node.boolean):
            refuse(
                f"it computes with a number that can take more than {MAX_VALUES} values. "
                "Compare the bits one by one, as in np.all(x[indices] == 1)"
            )
        return Symbol(transform(function, *nodes) if len(nodes) == 1 else combine(function, *nodes))


def _without_diagrams(function: Any, a: Node | Chain, b: Node | Chain) -> Node | Chain | None:
    if type(a) is Node and type(b) is Node and (a.reads | b.reads).bit_count() <= 1:
        return None
    if function in JOINS:
        return chains.chained(function, a, b)
    if function in _MIRRORED:
        for chain, other, comparison in (a, b, function), (b, a, _MIRRORED[function]):
            if type(chain) is Chain and type(other) is Node and type(other.value) in EXACT_TYPES:
                return chains.compared(chain, comparison, other.value)
    return None


def operate(function: Callable[..., Any], *operands: Any) -> Any:
    """function(*operands), where some operands may be Symbols."""
    sources = [each.source if type(each) is Symbol else each for each in operands]
    symbolic = sum(map(operator.is_not, sources, operands))
    if symbolic and len(operands) <= 2 and symbolic + sum(map(_is_number, sources)) == len(operands):
        return _operate(function, *sources)
    return function(*[each.settled() if type(each) is Symbol else each for each in operands])


def _is_number(value: object) -> bool:
    return type(value) in EXACT_TYPES or isinstance(value, np.number)


def _binary(function: Callable[[Any, Any], Any], reflected: bool) -> Callable[[Symbol, Any], Any]:
    def method(self: Symbol, other: Any) -> Any:
        if type(other) is Symbol:
            other = other.source
        elif isinstance(other, StandIn | np.ndarray):
            return NotImplemented
        elif type(other) not in EXACT_TYPES:
            return operate(function, other, self) if reflected else operate(function, self, other)
        return _operate(function, *((other, self.source) if reflected else (self.source, other)))

    def quick_method(self: Symbol, other: Any) -> Any:
        return _operate(function, self.source, other) if type(other) in EXACT_TYPES else method(self, other)

    return method if reflected else quick_method


def _unary(function: Callable[[Any], Any]) -> Callable[[Symbol], Symbol]:
    return lambda self: _operate(function, self.source)


def _on_real_value(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda self, *arguments: function(self.settled(), *arguments)


for _name in "eq", "ne", "lt", "le", "gt", "ge":
    setattr(Symbol, f"__{_name}__", _binary(getattr(operator, _name), reflected=False))
for _name in "add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor", "lshift", "rshift":
    setattr(Symbol, f"__{_name}__", _binary(getattr(operator, f"__{_name}__"), reflected=False))
    setattr(Symbol, f"__r{_name}__", _binary(getattr(operator, f"__{_name}__"), reflected=True))
for _name in "neg", "pos", "abs", "invert":
    setattr(Symbol, f"__{_name}__", _unary(getattr(operator, _name)))
for _conversion in int, float, operator.index, hash, round, str, repr, format, divmod, math.trunc:
    setattr(Symbol, f"__{_conversion.__name__}__", _on_real_value(_conversion))
