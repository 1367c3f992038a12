"""Predicates as bytes."""

import math
from itertools import pairwise
from typing import Annotated

import msgspec

from noisepac.parameters import MAX_DIMENSION
from noisepac.predicates.diagram import FALSE, MAX_NODES, TRUE, branch, children_first
from noisepac.predicates.predicate import Predicate, predicate
from noisepac.predicates.work import cached

_MAX_REMEMBERED_BYTES = 1 << 11

# A node names its children by their places in the list, after FALSE at 0 and TRUE at 1.
_Place = Annotated[int, msgspec.Meta(ge=0)]
_Nodes = Annotated[list[tuple[_Place, tuple[float, ...], list[_Place]]], msgspec.Meta(max_length=MAX_NODES)]
_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(tuple[_Nodes, _Place, _Place]).decode


@cached(1 << 12)
def encode_predicate(chi: Predicate) -> bytes:
    places = {FALSE: 0, TRUE: 1}
    nodes = []
    for root in chi.if_0, chi.if_1:
        for node in children_first(root, places):
            nodes.append((node.index, node.cuts, [places[child] for child in node.children]))
            places[node] = len(places)
    return _encode((nodes, places[chi.if_0], places[chi.if_1]))


def decode_predicate(tree: bytes, n: int, real: bool) -> Predicate:
    """Raises ValueError unless the bytes are an ordered diagram over n coordinates."""
    return (_remembered if len(tree) <= _MAX_REMEMBERED_BYTES else _decoded)(tree, n, real)


def _decoded(tree: bytes, n: int, real: bool) -> Predicate:
    listed, if_0, if_1 = _decode(tree)
    if sum([len(node[1]) for node in listed]) > MAX_NODES:
        raise ValueError(f"the predicate makes more than {MAX_NODES:,} comparisons")
    nodes = [FALSE, TRUE]
    width = min(n, MAX_DIMENSION)
    try:
        for index, cuts, places in listed:
            children = tuple([nodes[place] for place in places])
            if index >= width or len(children) != len(cuts) + 1 or not _rising(cuts):
                raise ValueError("a node of the predicate is malformed")
            for child in children:
                if child.index <= index:
                    raise ValueError("the predicate reads its coordinates out of order")
            nodes.append(branch(index, cuts, children))
        return predicate(nodes[if_0], nodes[if_1], real)
    except IndexError:
        raise ValueError("the predicate refers to a node that it does not have") from None


def _rising(cuts: tuple[float, ...]) -> bool:
    return cuts == (1.0,) or all(a < b for a, b in pairwise((-math.inf, *cuts, math.inf)))


_remembered = cached(1 << 12)(_decoded)
