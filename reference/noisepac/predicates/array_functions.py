"""NumPy's functions on stand-ins. Those not listed here are run on the real arrays of the current path."""

from collections.abc import Callable
from typing import Any

import numpy as np

from noisepac.predicates.coordinates import Coordinate
from noisepac.predicates.diagram import combine, leaf
from noisepac.predicates.rows import Row, as_row, elementwise, holds_stand_in, settled, wrapped
from noisepac.predicates.symbols import Symbol, truth_of


def _where(condition: Any, if_true: Any, if_false: Any) -> Any:
    samples = [as_row(side).dtype if holds_stand_in(side) else side for side in (if_true, if_false)]
    dtype = np.result_type(*[np.asarray(each) if type(each) in (list, tuple) else each for each in samples])
    return wrapped(elementwise(_select, condition, as_row(if_true, dtype), as_row(if_false, dtype))[()])


def _select(condition: Any, if_true: Any, if_false: Any) -> Any:
    if type(condition) is not Symbol or Coordinate in (type(if_true), type(if_false)):
        return if_true if condition else if_false
    first, second = [side.node if type(side) is Symbol else leaf(side) for side in (if_true, if_false)]
    where_true = combine(lambda holds, value: value if holds else None, truth_of(condition), first)
    return Symbol(combine(lambda value, other: other if value is None else value, where_true, second))


def _isin(elements: Any, choices: Any) -> Any:
    return (as_row(elements)[..., None] == as_row(choices).ravel()).any(-1)


def _array_equal(a: Any, b: Any) -> Any:
    first, second = as_row(a), as_row(b)
    return first.shape == second.shape and bool(np.equal(first, second).all())


def _as_method(name: str) -> Callable[..., Any]:
    return lambda a, *given, **named: getattr(as_row(a), name)(*given, **named)


def _rearranging(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda a, *given, **named: wrapped(function(as_row(a).cells, *map(settled, given), **named))


def _joining(function: Callable[..., Any]) -> Callable[..., Any]:
    def join(arrays: Any, *given: Any, **named: Any) -> Row:
        rows = [as_row(each) for each in arrays]
        dtype = np.result_type(*[row.dtype for row in rows])
        return Row(function([as_row(row, dtype).cells for row in rows], *given, **named))

    return join


_METHODS = np.all, np.any, np.sum, np.mean, np.prod, np.min, np.max, np.dot, np.copy
_REARRANGING = (
    *(np.reshape, np.ravel, np.squeeze, np.transpose, np.expand_dims, np.atleast_1d, np.atleast_2d),
    *(np.take, np.delete, np.flip, np.roll, np.tile, np.repeat, np.shape, np.ndim, np.size),
)
_FUNCTIONS: dict[Any, Callable[..., Any]] = {
    **{function: _as_method(function.__name__) for function in _METHODS},
    **{function: _rearranging(function) for function in _REARRANGING},
    **{
        function: _joining(function)
        for function in (np.concatenate, np.stack, np.hstack, np.vstack, np.column_stack)
    },
    np.amin: _as_method("min"),
    np.amax: _as_method("max"),
    np.append: lambda a, b: _joining(np.concatenate)([as_row(a).ravel(), as_row(b).ravel()]),
    np.count_nonzero: lambda a, axis=None: as_row(a, bool).sum(axis),
    np.where: _where,
    np.isin: _isin,
    np.array_equal: _array_equal,
}


def apply_function(function: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    if function in _FUNCTIONS:
        try:
            return _FUNCTIONS[function](*arguments, **options)
        except TypeError:  # arguments that only NumPy's own version takes, or that it will refuse itself
            pass
    real_options = {name: settled(value) for name, value in options.items()}
    return function._implementation(*map(settled, arguments), **real_options)
