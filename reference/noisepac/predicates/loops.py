"""Tracing for loops that set a flag or keep a count, and so have a path for every value of the bits.

Two runs that start the same round of a loop with the same local variables must end alike, so the second
is stopped there and given the outcome of the first.
"""

import dis
import inspect
import sys
from collections.abc import Callable, Hashable
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any

import numpy as np

from noisepac.predicates.chains import EXACT_TYPES
from noisepac.predicates.diagram import TRUE, Node
from noisepac.predicates.inspection import LIBRARIES
from noisepac.predicates.paths import Decision, Explorer, Outcome
from noisepac.predicates.rows import Row
from noisepac.predicates.symbols import Symbol
from noisepac.predicates.work import charge

_COLLECTING = frozenset({"LIST_APPEND", "SET_ADD", "MAP_ADD"})


@lru_cache(maxsize=1 << 10)
def _loop_heads(code: CodeType) -> frozenset[int]:
    """The offsets of the outermost `for` statements. A comprehension hides what it has collected so far."""
    if code.co_flags & inspect.CO_GENERATOR:
        return frozenset()
    steps = list(dis.get_instructions(code))
    back = [(step.argval, step.offset) for step in steps if "JUMP_BACKWARD" in step.opname]
    back += [(step.argval, step.offset) for step in steps if "_BACKWARD_IF" in step.opname]
    return frozenset(
        head.offset
        for head in steps
        if head.opname == "FOR_ITER"
        and not any(start < head.offset <= end for start, end in back)
        and not any(step.opname in _COLLECTING and head.offset < step.offset < head.argval for step in steps)
    )


class _Known(BaseException):
    """Ends a run whose outcome is known already."""


class LoopMerger(Explorer):
    """Only for code that keeps all its state in local variables."""

    def where(self, run: Callable[[Any, Any], Node], x: Any, b: Any) -> Node:
        self._outcomes: dict[Hashable, Node] = {}
        self._states: dict[Decision, Hashable] = {}
        self._alive: list[object] = []  # so that no id is used twice

        def watched(x: Any, b: Any) -> Node:
            self._loops: dict[tuple[FrameType, int], tuple[Hashable, int] | None] = {}
            self._heads: dict[Any, frozenset[int]] = {}
            before = sys.gettrace()
            sys.settrace(self._on_call)
            try:
                return run(x, b)
            except _Known as known:
                return known.args[0]  # type: ignore[no-any-return]
            finally:
                sys.settrace(before)

        return super().where(watched, x, b)

    def _on_call(self, frame: FrameType, event: str, _: object) -> Any:
        caller: Any = frame.f_back
        if caller in self._heads and caller.f_lasti in self._heads[caller]:
            self._loops[caller, caller.f_lasti] = None  # its iterator runs code, and may depend on x
        if not frame.f_code.co_filename.startswith(LIBRARIES) and (heads := _loop_heads(frame.f_code)):
            self._heads[frame] = heads
            return self._on_line
        return None

    def _on_line(self, frame: FrameType, event: str, _: object) -> Any:
        if frame.f_lasti in self._heads[frame] and event == "line":
            loop = frame, frame.f_lasti
            if loop not in self._loops:  # runs that came the same way so far agree outside this frame
                sides = tuple([decision.side for decision in self.path[: self.position]])
                self._loops[loop] = (sides, len(self._loops)), 0
            elif progress := self._loops[loop]:
                self._loops[loop] = progress[0], progress[1] + 1
                self._start_round(frame, progress)
        return self._on_line

    def _start_round(self, frame: FrameType, progress: Hashable) -> None:
        charge(8)
        if self.position == len(self.path):
            code, variables = frame.f_code, frame.f_locals
            state = (
                progress,
                *[self._frozen(variables.get(name)) for name in code.co_varnames + code.co_cellvars],
            )
            if state in self._outcomes:
                raise _Known(self._outcomes[state])
            # It reads nothing, so the decisions after it rely on none before it, and hold for other runs.
            self.path.append(Decision(TRUE, side=True, forced=True, reads=0))
            self._states[self.path[-1]] = state
        self.position += 1

    def finished(self, decision: Decision, outcome: Outcome) -> None:
        if state := self._states.pop(decision, None):
            self._outcomes[state] = outcome.node()

    def _frozen(self, value: Any) -> Any:
        kind = type(value)
        if kind in EXACT_TYPES or kind in (str, range):
            return kind, value
        if kind is Symbol:
            return kind, value.source
        if kind in (list, tuple, Row):
            charge(len(value) // 2)
            return kind, tuple(map(self._frozen, value))
        if kind is np.ndarray:
            return value.dtype, value.shape, value.tobytes()
        self._alive.append(value)
        return id(value)
