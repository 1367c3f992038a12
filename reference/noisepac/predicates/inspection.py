"""What a predicate's code, and the code that it visibly calls, does that tracing must allow for."""

import dis
import itertools
import os
import random
from functools import lru_cache, partial
from pathlib import Path
from types import BuiltinMethodType, CellType, CodeType, FunctionType, MethodType, TracebackType
from typing import Any, NamedTuple

import numpy as np

from noisepac.predicates.rewrites import BUILT_INS_USED, rewritten
from noisepac.predicates.work import cached

LIBRARIES = tuple(
    f"{folder}{os.sep}"
    for folder in (Path(__file__).parents[1], Path(np.__file__).parent, Path(os.__file__).parent)
)
_STORES = frozenset(
    {"STORE_GLOBAL", "STORE_ATTR", "STORE_SUBSCR", "STORE_SLICE", "DELETE_SUBSCR", "IMPORT_NAME"}
)
_UNSTEADY_NAMES = frozenset(
    "random rand randint randrange integers uniform binomial choice choices getrandbits normal "  # noqa: SIM905
    "default_rng time hasattr getattr id append add pop extend insert remove update clear reverse sort "
    "rotate appendleft popleft discard setdefault popitem fill put heappush heappop".split()
)


class Traits(NamedTuple):
    names: tuple[str, ...]  # the global names that it reads
    tests_identity: bool  # `is True`, `type(v)`: a stand-in for a Python number would show
    writes_outside: bool  # it assigns to a variable of an enclosing scope
    loops: bool  # it has a `for` statement
    unsteady: bool  # it may keep state, toss coins or catch errors


@lru_cache(maxsize=1 << 12)
def traits(code: CodeType) -> Traits:
    steps = list(dis.get_instructions(code))
    inner = [traits(constant) for constant in code.co_consts if isinstance(constant, CodeType)]
    names = {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
    # From Python 3.14 the compiler itself asks whether `all` or `any` is the built-in function.
    identity = "type" in names or any(
        step.opname == "IS_OP" and before.argval is not None and not callable(before.argval)
        for before, step in itertools.pairwise(steps)
    )
    writes = any(
        step.opname == "STORE_GLOBAL" or (step.opname == "STORE_DEREF" and step.argval in code.co_freevars)
        for step in steps
    )
    unsteady = not _UNSTEADY_NAMES.isdisjoint(code.co_names) or any(
        step.opname in _STORES or step.opname == "PUSH_EXC_INFO" for step in steps
    )
    return Traits(
        tuple(names.union(*[each.names for each in inner])),
        identity or any(each.tests_identity for each in inner),
        writes or any(each.writes_outside for each in inner),
        code.co_name[0] != "<" and any(step.opname == "FOR_ITER" for step in steps),
        unsteady or writes or any(each.unsteady for each in inner),
    )


@cached(1 << 8)
def _has_state(kind: type) -> bool:
    generators = np.random.Generator, np.random.RandomState, random.Random
    return hasattr(kind, "__next__") or issubclass(kind, generators)


class Survey:
    """The user's functions that a predicate can be seen to reach, and the values that they have at hand."""

    __slots__ = ("at_hand", "functions", "numpy_cells", "rewrites", "scopes", "tests_identity", "unsteady")

    def __init__(self, chi: Any) -> None:
        self.at_hand: list[Any] = [chi]
        self.functions: list[FunctionType] = []
        self.numpy_cells: list[CellType] = []  # numpy, imported inside an enclosing function
        self.rewrites: list[tuple[FunctionType, CodeType]] = []
        self.scopes: list[tuple[Traits, dict[str, Any]]] = []
        self.tests_identity = self.unsteady = False
        if type(chi) not in (FunctionType, MethodType, partial):
            self.at_hand[0] = chi.__call__
        for value in self.at_hand:  # the list grows as functions are found
            if type(value) is FunctionType:
                self._add_function(value)
            elif type(value) is partial:
                self.at_hand += value.func, *value.args, *value.keywords.values()
            elif type(value) is MethodType and value.__func__ not in self.functions:
                if self._add_function(value.__func__):
                    self.at_hand += getattr(value.__self__, "__dict__", {}).values()
                elif _has_state(type(value.__self__)):
                    self.unsteady = True
            elif _has_state(type(value.__self__ if type(value) is BuiltinMethodType else value)):
                self.unsteady = True

    def _add_function(self, function: Any) -> bool:
        if type(function) is not FunctionType or function in self.functions:
            return False
        if function.__code__.co_filename.startswith(LIBRARIES):
            return False
        self.functions.append(function)
        self.at_hand += map(
            function.__globals__.get, self._add_scope(function.__code__, function.__globals__)
        )
        self.at_hand += function.__defaults__ or ()
        for cell in function.__closure__ or ():
            try:
                self.at_hand.append(cell.cell_contents)
            except ValueError:  # a variable that has no value yet
                continue
            if self.at_hand[-1] is np:
                self.numpy_cells.append(cell)
        return True

    def _add_scope(self, code: CodeType, namespace: dict[str, Any]) -> tuple[str, ...]:
        found = traits(code)
        self.scopes.append((found, namespace))
        self.tests_identity |= found.tests_identity
        self.unsteady |= found.unsteady
        return found.names

    def add_rewrites(self) -> None:
        for function in self.functions:
            code, namespace = function.__code__, function.__globals__
            if BUILT_INS_USED.isdisjoint(namespace) and (new := rewritten(code, code.co_filename)):
                self.rewrites.append((function, new))
                self._add_scope(new, namespace)

    def add_callers(self, traceback: TracebackType | None) -> None:
        """Take in the code that was running when an attempt failed, which a list may have hidden."""
        while traceback:
            frame, traceback = traceback.tb_frame, traceback.tb_next
            if not frame.f_code.co_filename.startswith(LIBRARIES):
                self._add_scope(frame.f_code, frame.f_globals)
