"""Diagrams on many rows at once. A set of rows is one Python integer, a bit for each row."""

import numpy as np

from noisepac.parameters import require_width
from noisepac.predicates.diagram import FALSE, TRUE, Node, children_first
from noisepac.predicates.work import Memo

_ROWS_AT_ONCE = 1 << 14
_MAX_REMEMBERED_BITS = 1 << 28


class RowSets:
    def __init__(self, X: np.ndarray) -> None:
        self._X = X
        self._everything = (1 << len(X)) - 1
        self._holding: Memo[Node, int] = Memo()
        self._reaching: Memo[tuple[int, float], int] = Memo()

    def holding(self, root: Node) -> int:
        """The rows on which the diagram is true."""
        if root not in self._holding:
            for memo in self._holding, self._reaching:
                memo.make_room(_MAX_REMEMBERED_BITS // max(len(self._X), 4096))
            self._holding[FALSE], self._holding[TRUE] = 0, self._everything
            require_width(root.reads.bit_length(), self._X.shape[1])
            for node in children_first(root, self._holding):
                rows = self._holding[node.children[0]]
                for cut, child in zip(node.cuts, node.children[1:], strict=True):
                    rows ^= (rows ^ self._holding[child]) & self._at_least(node.index, cut)
                self._holding[node] = rows
        return self._holding[root]

    def _at_least(self, index: int, cut: float) -> int:
        if (index, cut) not in self._reaching:
            # A whole cut is compared as an integer, which spares converting a column of bits to floats.
            reached = self._X[:, index] >= (1 if cut == 1 else cut)
            self._reaching[index, cut] = int.from_bytes(
                np.packbits(reached, bitorder="little").data, "little"
            )
        return self._reaching[index, cut]

    def bits(self, rows: int) -> np.ndarray:
        packed = np.frombuffer(rows.to_bytes((len(self._X) + 7) // 8, "little"), np.uint8)
        return np.unpackbits(packed, count=len(self._X), bitorder="little")


def on_rows(root: Node, X: np.ndarray) -> np.ndarray:
    """The diagram's value on each row of X, as uint8 bits."""
    if len(X) > _ROWS_AT_ONCE:
        return np.concatenate(
            [on_rows(root, X[i : i + _ROWS_AT_ONCE]) for i in range(0, len(X), _ROWS_AT_ONCE)]
        )
    sets = RowSets(X)
    return sets.bits(sets.holding(root))


def as_rows(X: object) -> np.ndarray:
    rows = np.asarray(X)
    if rows.ndim != 2:
        raise ValueError(f"X has shape {rows.shape}, but it must have shape (m, n): a row for each point")
    return rows
