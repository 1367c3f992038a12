"""The stand-in for a point, and for arrays computed from it."""

import operator
from collections.abc import Callable, Iterator
from functools import lru_cache, reduce
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from noisepac.parameters import require_width
from noisepac.predicates.coordinates import Coordinate
from noisepac.predicates.diagram import Node, all_of, any_of, bit_is, leaf, transform, truth, values
from noisepac.predicates.paths import refuse
from noisepac.predicates.symbols import StandIn, Symbol, operate

_OPERATORS: dict[np.ufunc, Callable[..., Any]] = {
    np.less: operator.lt,
    np.less_equal: operator.le,
    np.greater: operator.gt,
    np.greater_equal: operator.ge,
    np.equal: operator.eq,
    np.not_equal: operator.ne,
    np.add: operator.add,
    np.subtract: operator.sub,
    np.multiply: operator.mul,
    np.divide: operator.truediv,
    np.negative: operator.neg,
    np.absolute: operator.abs,
}


class Row(StandIn, NDArrayOperatorsMixin):
    """An array of stand-ins. Whatever it does not know is done on the real array of the current path."""

    __slots__ = ("cells",)

    def __init__(self, cells: np.ndarray) -> None:
        self.cells = cells

    def __getitem__(self, key: Any) -> Any:
        return _wrapped(self.cells[key])

    def __len__(self) -> int:
        return len(self.cells)

    def __iter__(self) -> Iterator[Any]:
        return map(_wrapped, self.cells)

    def __bool__(self) -> bool:
        return bool(self.cells)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return np.array([np.asarray(cell) for cell in self.cells.flat], dtype).reshape(self.cells.shape)

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        if function in _FUNCTIONS:
            return _FUNCTIONS[function](*arguments, **options)
        return function._implementation(*[_settled(argument) for argument in arguments], **options)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(self.cells if name in ("shape", "size", "ndim") else np.asarray(self), name)

    def __repr__(self) -> str:
        return repr(np.asarray(self))

    def __str__(self) -> str:
        return str(np.asarray(self))

    def tolist(self) -> Any:
        return self.astype(object).cells.tolist()

    def astype(self, dtype: Any) -> "Row":
        cast = np.generic.item if dtype is object else np.dtype(dtype).type
        if cast in (np.float64, np.generic.item) and any(type(c) is Coordinate for c in self.cells.flat):
            return self
        return Row(_elementwise(lambda cell: operate(cast, cell), self))

    def all(self, axis: int | None = None) -> Any:
        return self._reduced(lambda cells: Symbol(all_of(map(truth_of, cells))), axis)

    def any(self, axis: int | None = None) -> Any:
        return self._reduced(lambda cells: Symbol(any_of(map(truth_of, cells))), axis)

    def sum(self, axis: int | None = None) -> Any:
        return self._reduced(_sum, axis)

    def mean(self) -> Any:
        return self.sum() / self.cells.size

    def prod(self) -> Any:
        return reduce(operator.mul, self.cells.flat[::-1], np.int64(1))

    def min(self) -> Any:
        return reduce(np.minimum, self.cells.flat[::-1])

    def max(self) -> Any:
        return reduce(np.maximum, self.cells.flat[::-1])

    def _reduced(self, function: Callable[[Any], Any], axis: int | None) -> Any:
        if axis is None or self.cells.ndim == 1:
            return function(self.cells.ravel())
        lines = np.moveaxis(self.cells, axis, -1)
        shape = lines.shape[:-1]
        return Row(_objects([function(lines[place]) for place in np.ndindex(shape)], shape))


class Point(Row):
    """The whole example x. Hypotheses recognise it, and answer with their own diagram."""

    __slots__ = ("coordinates",)

    def __init__(self, n: int, real: bool) -> None:
        self.coordinates = [Coordinate(j) if real else as_bit(bit_is(j, 1)) for j in range(n)]
        super().__init__(_objects(self.coordinates, (n,)))

    def __getitem__(self, key: Any) -> Any:
        if type(key) is int:
            try:
                return self.coordinates[key]
            except IndexError:
                require_width(key + 1, len(self))
        return _wrapped(self.cells[key])


point = lru_cache(maxsize=64)(Point)


@lru_cache(maxsize=1 << 14)
def as_bit(condition: Node) -> Symbol:
    return Symbol(transform(np.int64, condition))


def truth_of(value: Any) -> Node:
    return truth(value.node) if type(value) is Symbol else leaf(np.True_ if value else np.False_)


def apply_ufunc(ufunc: np.ufunc, method: str, inputs: tuple[Any, ...], options: dict[str, Any]) -> Any:
    if "out" in options:
        refuse("it changes an array in place. Write a = a & b, not a &= b")
    if method == "reduce" and ufunc in (np.logical_and, np.logical_or):
        return (Row.all if ufunc is np.logical_and else Row.any)(inputs[0], options.get("axis", 0))
    if method != "__call__" or options:
        return getattr(ufunc, method)(*map(_settled, inputs), **options)
    if ufunc is np.matmul:
        return _dot(*inputs)
    return _wrapped(_elementwise(lambda *cells: _on_scalars(ufunc, cells), *inputs)[()])


def _on_scalars(ufunc: np.ufunc, cells: tuple[Any, ...]) -> Any:
    if not any(type(cell) is Coordinate for cell in cells):
        return operate(ufunc, *cells)
    # A NumPy scalar on the left would send the operation straight back here.
    plain = [cell if type(cell) is Coordinate else float(cell) for cell in cells]
    return _OPERATORS[ufunc](*plain) if ufunc in _OPERATORS else np.asarray(cells)


def _objects(cells: list[Any], shape: tuple[int, ...]) -> np.ndarray:
    return np.fromiter(cells, object, len(cells)).reshape(shape)


def _cells(value: Any) -> np.ndarray:
    if isinstance(value, Row):
        return value.cells
    if isinstance(value, StandIn | int | float):
        return _objects([value], ())
    return np.asarray(value)


def _elementwise(function: Callable[..., Any], *arrays: Any) -> np.ndarray:
    together = np.broadcast(*map(_cells, arrays))
    return _objects([function(*cells) for cells in together], together.shape)


def _wrapped(cells: Any) -> Any:
    return Row(cells) if type(cells) is np.ndarray else cells


def _settled(value: Any) -> Any:
    return np.asarray(value) if isinstance(value, StandIn) else value


def _adds_exactly(cells: np.ndarray) -> bool:
    """NumPy adds floats in an order of its own, so only sums that no order can round are done here."""
    return all(
        type(cell) is Symbol and all(float(end.value) % 2**-20 == 0 for end in values(cell.node))
        for cell in cells
    )


def _sum(cells: np.ndarray) -> Any:
    return (
        reduce(operator.add, cells[::-1], np.int64(0))
        if _adds_exactly(cells)
        else np.asarray(Row(cells)).sum()
    )


def _dot(a: Any, b: Any) -> Any:
    if _cells(a).ndim == 1 and _cells(a).shape == _cells(b).shape:
        terms = np.multiply(a, b).cells
        if _adds_exactly(terms) and not any(term.node.boolean for term in terms):
            return _sum(terms)
    return np.dot(_settled(a), _settled(b))


_FUNCTIONS: dict[Any, Callable[..., Any]] = {
    np.all: Row.all,
    np.any: Row.any,
    np.sum: Row.sum,
    np.mean: Row.mean,
    np.prod: Row.prod,
    np.min: Row.min,
    np.max: Row.max,
    np.dot: _dot,
    np.count_nonzero: lambda row: Row.sum(row != 0),
    np.array_equal: lambda a, b: _cells(a).shape == _cells(b).shape and bool(np.equal(a, b).all()),
}
