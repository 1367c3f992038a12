"""Imports for a student's code: helper modules, libraries, and stand-ins for those we lack."""

import builtins
import importlib
import sys
from collections.abc import Callable, Mapping, Sequence
from types import ModuleType

from noisepac_grader.loading.program import Module
from noisepac_grader.loading.stand_ins import DISPLAY_LIBRARIES, StandIn


class Importer:
    """`__import__` for one of the student's modules. Libraries never see it, so nothing can shadow them."""

    def __init__(
        self, source: Module, helper: Callable[[str], ModuleType], note: Callable[[str], None]
    ) -> None:
        self._source = source
        self._helper = helper
        self._note = note
        self._absent: set[str] = set(DISPLAY_LIBRARIES)

    def __call__(
        self,
        name: str,
        globals: Mapping[str, object] | None = None,
        locals: Mapping[str, object] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> object:
        written = "." * level + name
        library = name.partition(".")[0]
        if written in self._source.imports:
            module = self._own(written)
            for item in fromlist or ():
                child = f"{written}.{item}" if name else written + item
                if child in self._source.imports and not hasattr(module, item):
                    self._own(child)
            return module if fromlist else self._own(library)
        if level or library in self._source.imports:
            raise ModuleNotFoundError(f"the submission has no module {written}", name=name)
        if library not in self._absent:
            try:
                module = builtins.__import__(name, None, None, fromlist or (), 0)
                return self._importlib() if module is importlib else module
            except ModuleNotFoundError:
                if library in self._source.optional or library in sys.modules:
                    raise
                self._absent.add(library)
        self._note(f"{library} is neither in your submission nor provided by the grader, so it was left out.")
        return StandIn(name if fromlist else library)

    def _importlib(self) -> ModuleType:
        """A copy of importlib that also knows the helper modules."""

        def import_module(name: str, package: str | None = None) -> ModuleType:
            return self._own(name) if name in self._source.imports else importlib.import_module(name, package)

        copy = ModuleType("importlib")
        vars(copy).update(vars(importlib), import_module=import_module, reload=lambda module: module)
        vars(copy)["__getattr__"] = lambda name: getattr(importlib, name)
        return copy

    def _own(self, written: str) -> ModuleType:
        """The helper module, after the packages above it."""
        package, _, last = written.rpartition(".")
        package = package if package.strip(".") else written.removesuffix(last)
        parent = self._own(package) if last and package in self._source.imports else None
        module = self._helper(self._source.imports[written])
        if parent:
            vars(parent).setdefault(last, module)
        return module
