"""Tells real answers from starters and mere imports, and what a file offers to those that import it."""

import ast
import re
from collections.abc import Callable, Iterable, Mapping, Sequence

from noisepac_grader.errors import Unreadable
from noisepac_grader.submission.analysis.calls import NAMESPACE, PROCESS
from noisepac_grader.submission.analysis.facts import is_placeholder
from noisepac_grader.submission.analysis.script import Script, Step, source_module

MAX_WORK = 500_000  # look-ups for one exercise; a long notebook needs a few thousand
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
        self._acting: dict[str, bool] = {}
        self._ignored: dict[Script, set[Step]] = {}
        self._work = 0

    def spend(self, work: int) -> None:
        self._work += work
        if self._work > MAX_WORK:
            raise Unreadable(
                "the files and their statements depend on one another in too many ways to follow"
            )

    def real(self, script: Script, name: str, hops: int = 0) -> list[Step]:
        """The statements that bind the name to the student's own work."""
        key = (script.document.path, name)
        if key not in self._real and hops < _MAX_HOPS:
            self._real[key] = []  # ends a circle of imports
            steps = [*script.binders.get(name, ()), *script.binders.get("*", ())]
            self.spend(len(steps))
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

    def impostors(self, script: Script, step: Step) -> list[str]:
        """The graded functions that the statement could rebind to something other than the student's work."""
        names = self.functions if "*" in step.facts.binds else self.functions & step.facts.binds
        return sorted(
            name for name in names if self.real(script, name) and step not in self.real(script, name)
        )

    def ignored(self, script: Script) -> set[Step]:
        """Statements that do nothing but put a starter, an import or a result in the place of real work."""
        if script not in self._ignored:
            found = self._ignored[script] = set()
            for name, binders in script.binders.items():
                if name in self.functions:
                    real = set(self.real(script, name))
                    found.update(
                        step
                        for step in binders
                        if real and step.node and step not in real and step.facts.binds == {name}
                    )
                elif starters := [step for step in binders if _is_other_starter(step)]:
                    found.update(starters if self.real(script, name) else ())
        return self._ignored[script]

    def names_in(self, path: str) -> set[str]:
        """Every name that the file may bind, with "*" if it also takes unknown ones from a library."""
        if path not in self._names:
            names = self._names[path] = set()
            for script in self._reach(path, lambda each: each.stars):
                names.update(script.binders, script.later_writers)
        return self._names[path]

    def may_export(self, path: str, name: str) -> bool:
        return not self.names_in(path).isdisjoint((name, "*"))

    def acts_on_import(self, path: str) -> bool:
        """Whether importing the file may matter even if none of its names is used."""
        if path not in self._acting:
            self._acting[path] = any(
                PROCESS in script.writers
                or (bool(script.imports) and any(step.facts.now.mutates for step in script.steps))
                for script in self._reach(path, lambda each: each.imports.values())
            )
        return self._acting[path]

    def borrowed_names(self, script: Script) -> dict[str, bool]:
        """The names that the file takes from helpers, and whether using each could change its helper."""
        self.spend(len(script.steps) + sum(len(self.names_in(path)) for path in script.stars))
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
                self.spend(len(script.steps))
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


def _is_other_starter(step: Step) -> bool:
    """Another exercise's starter is known by its `raise`; an empty helper may be meant."""
    return is_placeholder(step.node) and "NotImplementedError" in step.facts.later.reads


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
