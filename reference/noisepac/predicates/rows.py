"""The stand-in for a point, and for arrays computed from it."""

import operator
from collections.abc import Callable, Iterator
from functools import lru_cache, partial, reduce
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from noisepac.parameters import require_width
from noisepac.predicates.chains import EXACT_TYPES, Chain, flag, terms_of
from noisepac.predicates.coordinates import Coordinate
from noisepac.predicates.diagram import Node, all_of, any_of, bit_is, leaf, values
from noisepac.predicates.paths import refuse
from noisepac.predicates.symbols import StandIn, Symbol, operate, truth_of
from noisepac.predicates.work import charge, remembered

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
_LAYOUT = frozenset(
    "shape size ndim T copy reshape ravel flatten squeeze transpose swapaxes take repeat compress".split()  # noqa: SIM905
)


class Row(StandIn, NDArrayOperatorsMixin):
    """An array of stand-ins. Whatever it does not know is done on the real array of the current path."""

    __slots__ = ("cells",)

    def __init__(self, cells: np.ndarray) -> None:
        self.cells = cells

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return np.ndarray

    @property
    def dtype(self) -> np.dtype:
        return np.dtype(self.cells.flat[0].__class__ if self.cells.size else np.int64)

    def __getitem__(self, key: Any) -> Any:
        return wrapped(self.cells[key])

    def __setitem__(self, key: Any, value: Any) -> None:
        if not self.cells.flags.writeable:
            refuse("it changes x. Change a copy, made with x.copy()")
        cells = as_row(value, self.dtype).cells
        self.cells[key] = cells if cells.ndim else cells[()]

    def __len__(self) -> int:
        return len(self.cells)

    def __iter__(self) -> Iterator[Any]:
        return map(wrapped, self.cells)

    def __contains__(self, value: Any) -> bool:
        return bool((self == value).any())

    def __bool__(self) -> bool:
        return bool(self.cells)

    def __copy__(self) -> "Row":
        return Row(self.cells.copy())

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        real = [np.asarray(cell) for cell in self.cells.flat]
        return np.array(real, self.dtype if dtype is None else dtype).reshape(self.cells.shape)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if name not in _LAYOUT:
            return getattr(settled(self), name)
        found = getattr(self.cells, name)
        return (
            (lambda *given, **named: wrapped(found(*given, **named))) if callable(found) else wrapped(found)
        )

    def __repr__(self) -> str:
        return repr(settled(self))

    def __str__(self) -> str:
        return str(settled(self))

    def cast(self, kind: Any) -> Any:
        return self.astype(kind) if issubclass(kind, np.generic) else kind(settled(self))

    def tolist(self) -> Any:
        return elementwise(lambda cell: cell.item(), self).tolist()

    def item(self, *place: Any) -> Any:
        return self.cells.item(*place).item()

    def astype(self, dtype: Any, copy: bool = True) -> Any:
        if np.dtype(dtype).kind not in "biuf":
            return settled(self).astype(dtype)
        return as_row(self, dtype) if self.dtype != dtype or not copy else self.__copy__()

    def all(self, axis: int | None = None) -> Any:
        return self._reduced(lambda cells: Symbol(all_of(map(truth_of, cells))), axis)

    def any(self, axis: int | None = None) -> Any:
        return self._reduced(lambda cells: Symbol(any_of(map(truth_of, cells))), axis)

    def sum(self, axis: int | None = None) -> Any:
        return self._reduced(_sum, axis)

    def mean(self, axis: int | None = None) -> Any:
        return self.sum(axis) / (self.cells.size if axis is None else self.cells.shape[axis])

    def prod(self, axis: int | None = None) -> Any:
        return self._reduced(lambda cells: reduce(operator.mul, cells, np.int64(1)), axis)

    def min(self, axis: int | None = None) -> Any:
        return self._reduced(partial(reduce, partial(_on_scalars, np.minimum)), axis)

    def max(self, axis: int | None = None) -> Any:
        return self._reduced(partial(reduce, partial(_on_scalars, np.maximum)), axis)

    def dot(self, other: Any) -> Any:
        a, b = self, as_row(other)
        if not (0 < a.ndim <= 2 and 0 < b.ndim <= 2 and a.shape[-1] == b.shape[0] > 0):
            return np.dot(settled(a), settled(b))
        terms = a * b if b.ndim == 1 else a[..., None, :] * b.T
        return terms.any(-1) if terms.dtype == bool else terms.sum(-1).astype(terms.dtype)

    def _reduced(self, function: Callable[[Any], Any], axis: int | None) -> Any:
        if axis is None or (self.cells.ndim == 1 and axis in (0, -1)):
            return function(self.cells.ravel())
        lines = np.moveaxis(self.cells, axis, -1)
        shape = lines.shape[:-1]
        return Row(_objects([function(lines[place]) for place in np.ndindex(shape)], shape))


class Point(Row):
    """The whole example x. Hypotheses recognise it, and answer with their own diagram."""

    __slots__ = ("coordinates",)

    def __init__(self, n: int, real: bool) -> None:
        self.coordinates = [Coordinate.at(j) if real else as_bit(bit_is(j, 1)) for j in range(n)]
        self.cells = _objects(self.coordinates, (n,))
        self.cells.flags.writeable = False  # every predicate gets this same object

    def __getitem__(self, key: Any) -> Any:
        if type(key) is int or type(key) is np.int64:
            try:
                return self.coordinates[key]
            except IndexError:
                require_width(int(key) + 1, len(self))
        return wrapped(self.cells[key])


point = lru_cache(maxsize=16)(Point)


@remembered(1 << 14)
def as_bit(condition: Node) -> Symbol:
    return Symbol(flag(condition, np.int64))


def holds_stand_in(value: Any) -> bool:
    if type(value) is list or type(value) is tuple:
        return any(map(holds_stand_in, value))
    return isinstance(value, StandIn)


def as_row(value: Any, dtype: Any = None) -> Row:
    """Like np.asarray, for stand-ins and for lists that hold them."""
    if type(value) in (Row, Point) and (dtype is None or value.dtype == dtype):
        return value  # type: ignore[no-any-return]
    cells = _cells(value)
    kinds = {cell.__class__ for cell in cells.flat} or {np.float64}
    kind = np.dtype(np.result_type(*kinds) if dtype is None else dtype).type
    if kinds == {kind}:
        return Row(cells)
    cast = [cell.cast(kind) if isinstance(cell, StandIn) else kind(cell) for cell in cells.flat]
    return Row(_objects(cast, cells.shape))


def apply_ufunc(ufunc: np.ufunc, method: str, inputs: tuple[Any, ...], options: dict[str, Any]) -> Any:
    if outputs := options.pop("out", None):
        result = apply_ufunc(ufunc, method, inputs, options)
        if "where" in options or not np.can_cast(as_row(result).dtype, outputs[0].dtype, "same_kind"):
            refuse("it changes an array in place. Write a = a & b, not a &= b")
        outputs[0][...] = result
        return outputs[0]
    if method == "reduce" and options.keys() <= {"axis"} and (row := as_row(inputs[0])).size:
        if ufunc in (np.logical_and, np.logical_or):
            return (row.all if ufunc is np.logical_and else row.any)(options.get("axis", 0))
        if ufunc in (np.bitwise_and, np.bitwise_or, np.bitwise_xor, np.minimum, np.maximum):
            return row._reduced(partial(reduce, partial(_on_scalars, ufunc)), options.get("axis", 0))
    if method == "at":
        refuse("it changes an array with ufunc.at. Assign to the elements instead")
    if ufunc is np.matmul and not options:
        return as_row(inputs[0]).dot(inputs[1])
    if method != "__call__" or options or ufunc.nout > 1 or ufunc.signature:
        return getattr(ufunc, method)(*map(settled, inputs), **options)
    if not any(isinstance(each, np.ndarray | list | tuple | range) for each in inputs):
        return _on_scalars(ufunc, *inputs)
    operands = [as_row(each) if type(each) in (list, tuple) else each for each in inputs]
    return wrapped(elementwise(partial(_on_scalars, ufunc), *operands)[()])


def _on_scalars(ufunc: np.ufunc, *cells: Any) -> Any:
    if type(cells[0]) is not Coordinate and type(cells[-1]) is not Coordinate:
        return operate(ufunc, *cells)
    # A NumPy scalar on the left would send the operation straight back here.
    plain = [cell.cast(np.float64) if type(cell) is Coordinate else float(cell) for cell in cells]
    return _OPERATORS[ufunc](*plain) if ufunc in _OPERATORS else np.asarray(cells)


def _objects(cells: list[Any], shape: tuple[int, ...]) -> np.ndarray:
    return np.fromiter(cells, object, len(cells)).reshape(shape)


def _cells(value: Any) -> np.ndarray:
    if type(value) in (Row, Point):
        return value.cells  # type: ignore[no-any-return]
    if type(value) in EXACT_TYPES or isinstance(value, StandIn):
        return _objects([value], ())
    if not holds_stand_in(value):
        real = np.asarray(value)
        return _objects(list(real.flat), real.shape)
    if all(type(each) is Symbol or type(each) in EXACT_TYPES for each in value):
        return _objects(list(value), (len(value),))
    return np.stack([_cells(each) for each in value])


def elementwise(function: Callable[..., Any], *arrays: Any) -> np.ndarray:
    together = np.broadcast(*map(_cells, arrays))
    charge(2 * together.size)
    return _objects([function(*cells) for cells in together], together.shape)


def wrapped(cells: Any) -> Any:
    return Row(cells) if type(cells) is np.ndarray else cells


def settled(value: Any) -> Any:
    """The real value on the current path. It is read-only, since a change to it would be lost."""
    if not isinstance(value, StandIn):
        return value
    real = np.asarray(value)
    real.flags.writeable = False
    return real


def _sum(cells: np.ndarray) -> Any:
    """NumPy adds floats in an order of its own, so only sums that no order can round are done here."""
    zero = np.zeros(1, Row(cells).dtype).sum()
    if any(type(cell) is Coordinate for cell in cells):
        return reduce(operator.add, [cell for cell in cells if type(cell) is Coordinate or cell != 0], zero)
    sources = [cell.source if type(cell) is Symbol else leaf(cell) for cell in cells]
    terms = [terms_of(operator.add, source) for source in sources]
    if all(terms) and type(zero) in EXACT_TYPES:
        return Symbol(Chain(operator.add, type(zero), tuple([term for some in terms for term in some or ()])))
    if all(float(end.value) % 2**-20 == 0 for each in sources for end in values(Symbol(each).node)):
        return reduce(operator.add, cells[::-1], zero)
    return settled(Row(cells)).sum()
