"""Tells real answers from starters and mere imports, and what a file offers to those that import it."""

import ast
import re
from collections.abc import Callable, Iterable, Mapping, Sequence

from noisepac_grader.submission.calls import NAMESPACE, PROCESS
from noisepac_grader.submission.facts import is_placeholder
from noisepac_grader.submission.script import Script, Step, source_module

_MAX_HOPS = 10  # of a name that one helper imports from the next


class Definitions:
    """The submission as one exercise sees it."""

    def __init__(self, scripts: Mapping[str, Script], functions: Sequence[str], starter: str) -> None:
        self.scripts = scripts
        self.functions = frozenset(functions)
        self._starter = {
            node.name: node for node in ast.parse(starter).body if isinstance(node, ast.FunctionDef)
        }
        self._real: dict[tuple[str, str], list[Step]] = {}
        self._names: dict[str, set[str]] = {}
        self._stateful: dict[str, set[str]] = {}

    def real(self, script: Script, name: str, hops: int = 0) -> list[Step]:
        """The statements that bind the name to the student's own work."""
        key = (script.document.path, name)
        if key not in self._real and hops < _MAX_HOPS:
            self._real[key] = []  # ends a circle of imports
            steps = [*script.binders.get(name, ()), *script.binders.get("*", ())]
            found = [step for step in steps if self._is_real(script, step, name, hops)]
            found += [step for step in script.writers.get(NAMESPACE, ()) if _spells(step, name)]
            self._real[key] = sorted(found, key=lambda step: step.position)
        return self._real.get(key, [])

    def is_untouched(self, step: Step) -> bool:
        node = step.node
        if is_placeholder(node):
            return True
        given = self._starter.get(node.name) if isinstance(node, ast.FunctionDef) else None
        return bool(node and given and not is_placeholder(given) and shape(node) == shape(given))

    def ignored(self, script: Script) -> set[Step]:
        """Statements that would put a starter, a library's function or a result in the place of real work."""
        found: set[Step] = set()
        for name, binders in script.binders.items():
            if len(binders) == 1 and "*" not in script.binders:
                continue
            if name in self.functions and (real := self.real(script, name)):
                later = (step for step in binders if step.position > real[0].position and step not in real)
                found.update(step for step in later if isinstance(step.node, _SIMPLE))
            untouched = [step for step in binders if self.is_untouched(step)]
            if untouched and name in self._starter.keys() | _raising(untouched) and self.real(script, name):
                found.update(untouched)
        return found

    def names_in(self, path: str) -> set[str]:
        """Every name that the file may bind, with "*" if it also takes unknown ones from a library."""
        if path not in self._names:
            names = self._names[path] = set()
            for script in self._reach(path, lambda each: each.stars):
                names.update(script.binders, script.later_writers)
        return self._names[path]

    def may_export(self, path: str, name: str) -> bool:
        return not self.names_in(path).isdisjoint((name, "*"))

    def acts_on_import(self, path: str | None) -> bool:
        """Whether importing the file may matter even if none of its names is used."""
        return path is not None and any(
            name in (PROCESS, NAMESPACE) or name in script.borrowed
            for script in self._reach(path, lambda each: each.imports.values())
            for name in script.writers
        )

    def borrowed_names(self, script: Script) -> dict[str, bool]:
        """The names that the file takes from helpers, and whether using each could change its helper."""
        used = {name for step in script.steps for name in step.facts.attributes}
        found = {
            name: name in self._stateful_names(path) for path in script.stars for name in self.names_in(path)
        }
        for name, (path, original) in script.borrowed.items():
            stateful = self._stateful_names(path)
            found[name] = (
                original in stateful if original else path not in self.scripts or bool(used & stateful)
            )
        return found

    def _stateful_names(self, path: str) -> set[str]:
        if path not in self._stateful:
            names = self._stateful[path] = set()
            for script in self._reach(path, lambda each: each.stars):
                writing = {
                    name for step in script.steps if step.facts.later.writes for name in step.facts.binds
                }
                names |= script.callers_of(script.mutable | writing | script.borrowed.keys())
        return self._stateful[path]

    def _reach(self, path: str, next_paths: Callable[[Script], Iterable[str]]) -> list[Script]:
        seen, todo = {path}, [path]
        while todo:
            if script := self.scripts.get(todo.pop()):
                new = set(next_paths(script)) - seen
                seen |= new
                todo += new
        return [self.scripts[each] for each in seen if each in self.scripts]

    def _is_real(self, script: Script, step: Step, name: str, hops: int) -> bool:
        if name in step.facts.defines:
            match step.node:
                case ast.Assign(value=ast.Constant()):
                    return False
                case ast.Assign(value=ast.Call(ast.Name(called))) if called == name:
                    return False  # a scratch result that took its function's name
            return not self.is_untouched(step)
        if isinstance(step.node, ast.FunctionDef):
            return False
        for node in step.facts.imports:
            for alias in node.names:
                helper = self.scripts.get(script.imports.get(source_module(node, alias), ""))
                original = name if alias.name == "*" else alias.name
                if helper and (alias.asname or original) == name and self.real(helper, original, hops + 1):
                    return isinstance(node, ast.ImportFrom)
        return False


_SIMPLE = (ast.Assign, ast.Import, ast.ImportFrom)


def _raising(steps: list[Step]) -> set[str]:
    """Another exercise's starter is known by its `raise`; an empty helper may be meant."""
    return {
        name for step in steps if "NotImplementedError" in step.facts.later.reads for name in step.facts.binds
    }


def _spells(step: Step, name: str) -> bool:
    """Whether a call of exec or a write to globals() could define the name."""
    return any(text == name or re.search(rf"\bdef {name}\b", text) for text in step.facts.strings)


def shape(node: ast.AST) -> tuple[object, ...]:
    """Equal for code that differs only in comments, docstrings and layout."""
    found: list[object] = []
    todo: list[object] = [node]
    while todo:
        match item := todo.pop():
            case ast.Constant(value):
                found.append((type(value), value))
            case ast.AST():
                found.append(type(item))
                todo += [getattr(item, name, None) for name in item._fields]
            case list():
                parts = [part for part in item if not _is_remark(part)]
                found.append(len(parts))
                todo += parts
            case _:
                found.append(item)
    return tuple(found)


def _is_remark(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
