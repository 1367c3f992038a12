"""Runs a Program one statement at a time, so that a failure costs only what depends on it."""

import __future__

import ast
import builtins
import inspect
import linecache
import os
import re
import sys
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

from noisepac_grader.loading.clock import Clock
from noisepac_grader.loading.program import Module, Program, Statement
from noisepac_grader.loading.stand_ins import DISPLAY_LIBRARIES, INTERACTIVE_NAMES, StandIn
from noisepac_grader.loading.tracebacks import describe, student_frames

MAX_NOTES = 10
_LAZY_ANNOTATIONS = __future__.annotations.compiler_flag


@dataclass
class Loaded:
    functions: dict[str, Callable[..., Any]] = field(default_factory=dict)
    missing: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    causes: dict[str, str] = field(default_factory=dict)  # a name left unbound -> the failure behind it

    def explain(self, error: BaseException) -> str:
        """The failed statement behind an error about a name, or "" if there is none."""
        if issubclass(type(error), NameError | ImportError | AttributeError):
            for name in re.findall(r"(?:name|attribute) '(\w+)'", describe(error)):
                if name in self.causes and type(error) is not UnboundLocalError:
                    return f"{name} was never defined, because {self.causes[name]}"
        return ""

    def note(self, text: str) -> None:
        if text not in self.notes and len(self.notes) < MAX_NOTES:
            self.notes.append(text)


def load(program: Program, functions: Sequence[str]) -> Loaded:
    warnings.simplefilter("ignore")
    for filename, text in program.sources.items():
        # An entry without a modification time is never checked against the disk.
        linecache.cache[filename] = (len(text), None, [f"{line}\n" for line in text.split("\n")], filename)
    loader = _Loader(program, functions)
    if program.folder and os.path.isdir(program.folder):
        os.chdir(program.folder)
    loaded = loader.loaded
    for name in functions:
        if name not in program.homes:
            loaded.missing[name] = program.missing.get(name, f"{name} is not defined in {program.origin}.")
            continue
        value = vars(loader.module(program.homes[name])).get(name)
        if callable(value) and not isinstance(value, StandIn):
            loaded.functions[name] = value
        elif name in loaded.causes:
            loaded.missing[name] = f"{name} was never defined, because {loaded.causes[name]}"
        else:
            found = "not defined" if value is None else f"a {type(value).__name__}, not a function,"
            loaded.missing[name] = " ".join(
                [f"{name} is {found} once {program.origin} has run.", *loaded.notes]
            )
    return loaded


class _Loader:
    def __init__(self, program: Program, functions: Sequence[str]) -> None:
        self.loaded = Loaded(notes=list(program.notes))
        self._program = program
        self._functions = functions
        self._root = os.getcwd()
        self._clock = Clock(program.sources)
        self._modules: dict[str, ModuleType] = {}

    def module(self, path: str) -> ModuleType:
        if path in self._modules:
            return self._modules[path]
        source = self._program.modules[path]
        # No library has such a name, and being in sys.modules makes dataclasses and pickle work.
        name = f"submission{len(self._modules)}_" + re.sub(r"\W", "_", os.path.splitext(path)[0])
        module = sys.modules[name] = self._modules[path] = ModuleType(name)
        module.__file__ = os.path.join(self._root, source.path)
        own = {**INTERACTIVE_NAMES, "__import__": _Importer(source, self.module, self.loaded).__call__}
        namespace = vars(module)
        visible = namespace["__builtins__"] = vars(builtins) | own
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        for statement in source.statements:
            if re.match(r"from __future__ import annotations", statement.text):
                flags |= _LAZY_ANNOTATIONS
            self._run(statement, namespace, flags)
            visible.update(vars(builtins), **own)
        return module

    def _run(self, statement: Statement, namespace: dict[str, Any], flags: int) -> None:
        if statement.problem:
            self.loaded.causes.update(dict.fromkeys(statement.binds, statement.problem))
            return
        # `from noisepac import *` below an answer must not swap it for the library's function.
        is_star = statement.text.startswith("from ") and statement.text.endswith("*") and not statement.binds
        answers = {name: namespace[name] for name in self._functions if is_star and name in namespace}
        try:
            self._clock.run(lambda: _execute(statement, namespace, flags))
        except BaseException as error:
            frames = student_frames(error, self._program)
            inner = f"{frames[-1][0]}, line {frames[-1][1]}" if frames else statement.place
            where = "" if inner == statement.place else f" (at {inner})"
            failure = f"{statement.place} failed{where}: {describe(error)}"
            if earlier := self.loaded.explain(error):
                failure += f". {earlier[:2_000]}"
            self.loaded.note(failure)
            self.loaded.causes.update({name: failure for name in statement.binds if name not in namespace})
        namespace.update(answers)


def _execute(statement: Statement, namespace: dict[str, Any], flags: int) -> None:
    padded = "\n" * (statement.line - 1) + statement.text
    code = compile(padded, statement.filename, "exec", flags, dont_inherit=True)
    try:
        result = eval(code, namespace)
    except (NameError, ImportError):
        # From Python 3.14 on, an annotation that cannot be evaluated is no error.
        if flags & _LAZY_ANNOTATIONS or not statement.text.startswith(("def ", "class ", "@")):
            raise
        return _execute(statement, namespace, flags | _LAZY_ANNOTATIONS)
    if code.co_flags & inspect.CO_COROUTINE:
        try:
            result.send(None)
        except StopIteration:
            return None
        raise RuntimeError("no event loop runs during grading")
    return None


class _Importer:
    """`__import__` for one of the student's modules. Libraries never see it, so nothing can shadow them."""

    def __init__(self, source: Module, helper: Callable[[str], ModuleType], loaded: Loaded) -> None:
        self._source = source
        self._helper = helper
        self._loaded = loaded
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
                return builtins.__import__(name, None, None, fromlist or (), 0)
            except ModuleNotFoundError:
                if library in self._source.optional or library in sys.modules:
                    raise
                self._absent.add(library)
        self._loaded.note(
            f"{library} is neither in your submission nor provided by the grader, so it was left out."
        )
        return StandIn(name if fromlist else library)

    def _own(self, written: str) -> ModuleType:
        """The helper module, after the packages above it."""
        package, _, last = written.rpartition(".")
        package = package if package.strip(".") else written.removesuffix(last)
        parent = self._own(package) if last and package in self._source.imports else None
        module = self._helper(self._source.imports[written])
        if parent:
            vars(parent).setdefault(last, module)
        return module
