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
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

from noisepac_grader.loading.clock import Clock
from noisepac_grader.loading.importer import Importer
from noisepac_grader.loading.program import Program, Statement
from noisepac_grader.loading.stand_ins import INTERACTIVE_NAMES, StandIn
from noisepac_grader.loading.tracebacks import describe, student_frames

MAX_NOTES = 10
_NOT_IN_A_NAME = re.compile(r"\W")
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
                if name in self.causes:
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
    loader = _Loader(program)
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
    def __init__(self, program: Program) -> None:
        self.loaded = Loaded(notes=list(program.notes))
        self._program = program
        self._root = os.getcwd()
        self._clock = Clock(program.sources)
        self._modules: dict[str, ModuleType] = {}

    def module(self, path: str) -> ModuleType:
        if path in self._modules:
            return self._modules[path]
        source = self._program.modules[path]
        # No library has such a name, and being in sys.modules makes dataclasses and pickle work.
        name = f"submission{len(self._modules)}_" + _NOT_IN_A_NAME.sub("_", os.path.splitext(path)[0])
        module = sys.modules[name] = self._modules[path] = ModuleType(name)
        module.__file__ = os.path.join(self._root, source.path)
        own = {**INTERACTIVE_NAMES, "__import__": Importer(source, self.module, self.loaded.note).__call__}
        namespace = vars(module)
        visible = namespace["__builtins__"] = vars(builtins) | own
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        for statement in source.statements:
            if statement.text == "from __future__ import annotations":
                flags |= _LAZY_ANNOTATIONS
            self._run(statement, namespace, flags)
            visible.update(vars(builtins), **own)
        return module

    def _run(self, statement: Statement, namespace: dict[str, Any], flags: int) -> None:
        if statement.problem:
            self.loaded.causes.update(dict.fromkeys(statement.binds, statement.problem))
            return
        kept = {name: namespace[name] for name in statement.keeps if name in namespace}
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
        for name in statement.keeps:
            namespace.pop(name, None)
        namespace.update(kept)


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
