"""Long sums, ANDs and ORs, kept as lists of terms until their value is needed.

Joining one term at a time would rebuild the diagram for each. And the diagram of `total == k` is often far
smaller than that of the total.
"""

import math
import operator
from collections.abc import Callable
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from noisepac.predicates.diagram import (
    FALSE,
    TRUE,
    Node,
    all_of,
    any_of,
    choose,
    combine,
    leaf,
    negation,
    transform,
    truth,
    values,
)
from noisepac.predicates.work import STEPS_PER_NODE, cached, charge, remembered

Operation = Callable[[Any, Any], Any]

EXACT_TYPES = frozenset({bool, int, float, np.bool_, np.int64, np.float64})
JOINS: dict[Any, Operation] = {
    **dict.fromkeys((operator.add, operator.sub, np.add, np.subtract), operator.add),
    **dict.fromkeys((operator.and_, operator.mul, np.bitwise_and, np.logical_and), operator.and_),
    **dict.fromkeys((np.multiply, np.minimum), operator.and_),
    **dict.fromkeys((operator.or_, np.bitwise_or, np.logical_or, np.maximum), operator.or_),
}
_index_of = operator.attrgetter("index")


class Chain(NamedTuple):
    """A value of type `kind`: the sum of whole-number terms, or the AND or the OR of true-or-false ones."""

    join: Operation
    kind: type
    terms: tuple[Node, ...]


def flag(condition: Node, kind: type) -> Node | Chain:
    """1 where the condition holds and 0 elsewhere, as values of this type."""
    if kind is np.bool_:
        return condition
    if condition.reads.bit_count() <= 1:
        return transform(kind, condition)
    return Chain(operator.and_, kind, (condition,))


def kind_of(source: Node | Chain) -> type:
    if isinstance(source, Chain):
        return source.kind
    while source.children:
        source = source.children[0]
    return type(source.value)


def chained(function: Operation, a: Node | Chain, b: Node | Chain) -> Chain | None:
    """function(a, b) as a chain, if it can be one."""
    join = JOINS[function]
    kinds = kind_of(a), kind_of(b)
    if not EXACT_TYPES.issuperset(kinds):
        return None
    kind = _result_kind(function, *kinds)
    if join is operator.add and kind is np.bool_:
        join = operator.or_
    first, second = terms_of(join, a), terms_of(join, b)
    if first is None or second is None:
        return None
    if function is operator.sub or function is np.subtract:
        second = tuple([transform(_negative, term) for term in second])
    charge((len(first) + len(second)) // 128)
    return Chain(join, kind, first + second)


@cached(1 << 8)
def _result_kind(function: Operation, first: type, second: type) -> type:
    return type(function(first(0), second(0)))


def _negative(value: Any) -> int:
    return -int(value)


def terms_of(join: Operation, source: Node | Chain) -> tuple[Node, ...] | None:
    """The value as terms of a chain of this sort, if it is fit to be."""
    if isinstance(source, Chain) and source.join is join:
        return source.terms
    if isinstance(source, Chain) and operator.add not in (join, source.join):
        return (condition_of(source),)
    node = diagram_of(source)
    if not node.boolean:
        low, high = _whole_range(node)
        if not (low >= -(2**31) and high <= 2**31 if join is operator.add else low >= 0 and high <= 1):
            return None
    return (node if join is operator.add else truth(node),)


@cached(1 << 13)
def _whole_range(node: Node) -> tuple[float, float]:
    """The least and the greatest value; unbounded unless all are whole numbers."""
    ends = [end.value for end in values(node)]
    if all(type(end) in EXACT_TYPES and abs(end) < 2**53 and end == int(end) for end in ends):
        return int(min(ends)), int(max(ends))
    return -math.inf, math.inf


def diagram_of(source: Node | Chain) -> Node:
    if isinstance(source, Node):
        return source
    return _total(source) if source.join is operator.add else transform(source.kind, condition_of(source))


@remembered(1 << 8)
def _total(chain: Chain) -> Node:
    total = leaf(chain.kind(0))
    for term in sorted(chain.terms, key=_index_of, reverse=True):
        total = combine(operator.add, transform(chain.kind, term), total)
    return total


def condition_of(source: Node | Chain) -> Node:
    """Where the value is true in Python's sense."""
    if isinstance(source, Node):
        return truth(source)
    if source.join is operator.add:
        return negation(_total_between(source.terms, 0, 0))
    return (all_of if source.join is operator.and_ else any_of)(source.terms)


def compared(chain: Chain, comparison: Operation, number: Any) -> Node | Chain:
    """comparison(chain, number), without the diagram of the chain itself."""
    kind = type(comparison(chain.kind(0), number))
    if chain.join is operator.add:
        below, at, above = [bool(comparison(side, 0)) for side in (-1, 0, 1)]
        if below and above:
            return flag(negation(_total_between(chain.terms, number, number)), kind)
        low = -math.inf if below else number if at else math.nextafter(number, math.inf)
        high = math.inf if above else number if at else math.nextafter(number, -math.inf)
        return flag(_total_between(chain.terms, low, high), kind)
    at_0, at_1 = bool(comparison(0, number)), bool(comparison(1, number))
    if at_0 == at_1:
        return leaf(kind(at_0))
    return flag(condition_of(chain) if at_1 else negation(condition_of(chain)), kind)


@remembered(1 << 8)
def _total_between(unsorted: tuple[Node, ...], low: float, high: float) -> Node:
    """Where low <= total <= high. A partial total is followed only while the answer is open."""
    terms = sorted(unsorted, key=_index_of)
    ranges = [_whole_range(term) for term in reversed(terms)]
    least, most = ([*accumulate((ends[side] for ends in ranges), initial=0)][::-1] for side in (0, 1))
    low, high = float(low), float(high)

    def settled(i: int, total: int) -> Node | None:
        if low <= total + least[i] and total + most[i] <= high:
            return TRUE
        return None if low <= total + most[i] and total + least[i] <= high else FALSE

    open_totals = [set() if settled(0, 0) else {0}]
    for i, term in enumerate(terms):
        steps = [int(end.value) for end in values(term)]
        charge(STEPS_PER_NODE * len(open_totals[i]) * len(steps))
        open_totals.append({t + s for t in open_totals[i] for s in steps if not settled(i + 1, t + s)})
    below: dict[int, Node] = {}
    for i in reversed(range(len(terms))):
        cases = [(int(end.value), takes_value(terms[i], end)) for end in values(terms[i])]
        level = {}
        for total in open_totals[i]:
            node = None
            for step, condition in cases:
                rest = below.get(total + step) or settled(i + 1, total + step)
                assert rest
                node = choose(condition, rest, node) if node else rest
            level[total] = node or FALSE
        below = level
    return settled(0, 0) or below[0]


@remembered(1 << 13)
def takes_value(node: Node, end: Node) -> Node:
    """Where the diagram leads to this leaf."""
    return transform(partial(_is_leaf, end), node)


def _is_leaf(end: Node, value: Any) -> np.bool_:
    return np.bool_(value is end.value)
