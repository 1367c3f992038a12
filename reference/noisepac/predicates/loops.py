"""Tracing for loops that set a flag or keep a count, and so have a path for every value of the bits.

Two runs that start the same round of a loop with the same local variables must end alike, so the second
is stopped there and given the outcome of the first.
"""

import dis
import inspect
import sys
from collections.abc import Callable, Hashable
from dataclasses import is_dataclass
from functools import lru_cache
from types import CodeType, FrameType, FunctionType
from typing import Any

import numpy as np

from noisepac.predicates.chains import EXACT_TYPES
from noisepac.predicates.diagram import TRUE, Node
from noisepac.predicates.inspection import LIBRARIES, traits
from noisepac.predicates.paths import TOO_MANY_PATHS, Decision, Explorer, Outcome, refuse
from noisepac.predicates.rows import Row
from noisepac.predicates.symbols import Symbol
from noisepac.predicates.work import charge

_COLLECTING = frozenset({"LIST_APPEND", "SET_ADD", "MAP_ADD"})


@lru_cache(maxsize=1 << 10)
def _loop_heads(code: CodeType) -> dict[int, int]:
    """For each offset in a `for` statement, that of the outermost one's head.

    Generators and comprehensions are left out, since what has been collected from them cannot be seen.
    """
    if code.co_flags & inspect.CO_GENERATOR:
        return {}
    steps = list(dis.get_instructions(code))
    back = [
        (step.argval, step.offset) for step in steps if "JUMP" in step.opname and step.argval < step.offset
    ]
    heads = {}
    for step in steps:
        if step.opname == "FOR_ITER":
            inside = {each.opname for each in steps if step.offset < each.offset < step.argval}
            if _COLLECTING.isdisjoint(inside) and not any(start < step.offset < end for start, end in back):
                heads.update(dict.fromkeys(range(step.offset, step.argval), step.offset))
    return heads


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
            self._heads: dict[Any, dict[int, int]] = {}
            self._names: dict[int, Hashable] = {}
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
        if caller in self._heads and self._heads[caller].get(caller.f_lasti) == caller.f_lasti:
            self._loops[caller, caller.f_lasti] = None  # its iterator runs code, and may depend on x
        if frame.f_code.co_filename.startswith(LIBRARIES):
            return None
        heads = _loop_heads(frame.f_code)
        if (heads or self._loops) and traits(frame.f_code).unsteady:
            refuse(TOO_MANY_PATHS)
        if heads:
            self._heads[frame] = heads
            return self._on_line
        return None

    def _on_line(self, frame: FrameType, event: str, _: object) -> Any:
        if event == "line" and (head := self._heads[frame].get(frame.f_lasti)):
            loop = frame, head
            if loop not in self._loops:  # runs that came the same way so far agree outside this frame
                sides = tuple([decision.side for decision in self.path[: self.position]])
                self._loops[loop] = (sides, len(self._loops)), 0
                self._name_objects(frame)
            if head == frame.f_lasti and (progress := self._loops[loop]):
                self._loops[loop] = progress[0], progress[1] + 1
                self._start_round(frame, progress)
        return self._on_line

    def _name_objects(self, frame: FrameType) -> None:
        """Objects made before the loop are new in each run, yet alike. So they go by where they were seen."""
        for name, value in frame.f_locals.items():
            self._alive.append(value)
            self._names.setdefault(id(value), (len(self._loops), name))

    def _start_round(self, frame: FrameType, progress: Hashable) -> None:
        charge(8)
        if self.position == len(self.path):
            code, variables = frame.f_code, frame.f_locals
            state = (
                progress,
                *[self._frozen(variables.get(name)) for name in code.co_varnames + code.co_cellvars],
                *[self._shared(variables.get(name)) for name in code.co_freevars],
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
        if isinstance(value, FunctionType | frozenset) or _is_frozen(kind):
            return self._names.get(id(value), id(value))
        if _is_plain(kind):
            return kind, tuple(map(self._shared, vars(value).values()))
        return id(value)  # it can change in ways that its name would hide

    def _shared(self, value: Any) -> Any:
        """An attribute, or an enclosing function's variable. If this run made it, no other run matches."""
        if type(value) in EXACT_TYPES or type(value) is Symbol:
            return self._frozen(value)
        self._alive.append(value)
        return id(value)


def _is_plain(kind: type) -> bool:
    """A class written in Python, whose instances keep all their state in their attributes."""
    attributes = vars(kind)
    return (
        kind.__bases__ == (object,)
        and {"__dict__", "__weakref__"} <= attributes.keys()
        and "__slots__" not in attributes
    )


def _is_frozen(kind: type) -> bool:
    return is_dataclass(kind) and kind.__dataclass_params__.frozen  # type: ignore[attr-defined]
