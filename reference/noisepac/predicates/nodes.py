"""The nodes of ordered decision diagrams: decision trees in which equal subtrees are shared.

A branch reads one coordinate and picks the child for the interval that it falls in, so bits and real
coordinates need no separate treatment. Along every path the indices increase, and two diagrams of the same
function are the same object. Nothing recurses, because a path can be as long as the dimension.
"""

import weakref
from collections.abc import Container, Iterator
from typing import Any

import numpy as np

from noisepac.predicates.work import clear_caches

_BELOW_EVERY_BRANCH = 1 << 62
_BYTES_BETWEEN_SWEEPS = 1 << 26


class Node:
    """Child i is for cuts[i - 1] <= x[index] < cuts[i]. A leaf has no children, only a value."""

    __slots__ = ("__weakref__", "boolean", "children", "cuts", "index", "reads", "value")

    def __init__(self, index: int, cuts: tuple[float, ...], children: tuple["Node", ...], value: Any) -> None:
        self.index, self.cuts, self.children, self.value = index, cuts, children, value
        reads, boolean = (1 << index, True) if children else (0, type(value) is np.bool_)
        for child in children:
            reads |= child.reads
            boolean &= child.boolean
        self.reads: int = reads  # bit j is set if some path reads x[j]
        self.boolean: bool = boolean

    def __reduce__(self) -> tuple[Any, ...]:
        places = {node: place for place, node in enumerate(children_first(self))}
        rows = [(at.index, at.cuts, [places[child] for child in at.children], at.value) for at in places]
        return _rebuilt, (rows,)


FALSE = Node(_BELOW_EVERY_BRANCH, (), (), np.False_)
TRUE = Node(_BELOW_EVERY_BRANCH, (), (), np.True_)

_nodes: dict[tuple[Any, ...], Node] = {}
_room = _BYTES_BETWEEN_SWEEPS


def leaf(value: Any) -> Node:
    if type(value) is np.bool_:
        return TRUE if value else FALSE
    key = _leaf_key(value)
    return _nodes.get(key) or _added(key, Node(_BELOW_EVERY_BRANCH, (), (), value))


def _leaf_key(value: Any) -> tuple[Any, ...]:
    return type(value), value.hex() if isinstance(value, float) else value  # -0.0 is not 0.0, and nan is nan


def branch(index: int, cuts: tuple[float, ...], children: tuple[Node, ...]) -> Node:
    if len(children) > 2:
        kept = [i for i in range(len(cuts)) if children[i] is not children[i + 1]]
        cuts, children = tuple([cuts[i] for i in kept]), (*[children[i] for i in kept], children[-1])
    if not cuts or children[0] is children[1]:
        return children[0]
    key = index, cuts, children
    return _nodes.get(key) or _added(key, Node(index, cuts, children, None))


def _added(key: tuple[Any, ...], node: Node) -> Node:
    global _room
    _nodes[key] = node
    _room -= 300 + 40 * len(node.cuts) + node.reads.bit_length() // 7
    if _room < 0:
        sweep()
    return node


def sweep() -> None:
    """Empty the caches, and let go of every node that nothing else holds."""
    global _room
    _room = _BYTES_BETWEEN_SWEEPS
    clear_caches()
    references = list(map(weakref.ref, list(_nodes.values())))
    _nodes.clear()
    for reference in references:
        if node := reference():
            _nodes[(node.index, node.cuts, node.children) if node.children else _leaf_key(node.value)] = node


def children_first(root: Node, known: Container[Node] = ()) -> Iterator[Node]:
    """Every node once, after its children; `known` nodes and what lies only under them are left out."""
    if root in known:
        return
    seen = {root}
    stack = [(root, iter(root.children))]
    while stack:
        for child in stack[-1][1]:
            if child not in seen and child not in known:
                seen.add(child)
                stack.append((child, iter(child.children)))
                break
        else:
            yield stack.pop()[0]


def _rebuilt(rows: list[tuple[int, tuple[float, ...], list[int], Any]]) -> Node:
    made: list[Node] = []
    for index, cuts, places, value in rows:
        made.append(branch(index, cuts, tuple([made[place] for place in places])) if places else leaf(value))
    return made[-1]
