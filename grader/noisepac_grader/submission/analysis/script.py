"""One parsed file, indexed by the names that its statements use. Nothing here depends on the exercise."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from noisepac_grader.loading.program import Statement
from noisepac_grader.submission.analysis.facts import Facts, bound_name, nested_statements
from noisepac_grader.submission.analysis.helpers import Helpers, modules_named
from noisepac_grader.submission.analysis.mutability import Mutability
from noisepac_grader.submission.analysis.walk import facts_of
from noisepac_grader.submission.parsing.documents import Document
from noisepac_grader.submission.parsing.statements import split_document


@dataclass(eq=False)
class Step:
    """A top-level statement and what is known about it."""

    position: int
    statement: Statement
    node: ast.stmt | None
    facts: Facts


class Script:
    def __init__(self, document: Document, helpers: Helpers) -> None:
        self.document = document
        self.sources: dict[str, str] = {}
        parsed = split_document(document, self.sources)

        self.imports: dict[str, str] = {}  # as Module.imports
        self.optional: set[str] = set()
        self.libraries: dict[str, str] = {}  # a name -> the dotted path that it was imported from
        self.borrowed: dict[str, tuple[str, str]] = {}  # a name -> a helper's path, and its name there or ""
        self.stars: list[str] = []  # the helpers whose every name is imported
        for node, guarded in _imports([each.node for each in parsed if each.node]):
            self._read_import(node, guarded, helpers)

        self.steps: list[Step] = []
        mutability = Mutability(self.libraries, self.borrowed)
        for position, each in enumerate(parsed):
            facts = Facts(binds=set(each.statement.binds))
            if each.node:
                facts = facts_of(each.node, self.libraries)
                mutability.add(each.node, facts)
            for node in facts.imports:  # also those made by importlib
                self._find_helpers(node, helpers)
            each.statement.binds = sorted(facts.binds - {"*"})
            self.steps.append(Step(position, each.statement, each.node, facts))
        self.mutable = mutability.mutable
        self._complete_effects(flat=self.mutable - mutability.deep)

        self.binders = self._index(lambda facts: facts.binds)
        self.writers = self._index(lambda facts: facts.now.writes)
        self.touchers = self._index(lambda facts: facts.now.touches)
        self.sharers = self._index(lambda facts: facts.now.shares)
        self.later_readers = self._index(lambda facts: facts.later.reads)
        self.later_writers = self._index(lambda facts: facts.later.writes)
        self.later_sharers = self._index(lambda facts: facts.later.shares)
        # Names that may lead to one of the student's functions.
        self.runnable = self.borrowed.keys() | {
            name
            for step in self.steps
            if step.facts.later.reads or not self.binders.keys().isdisjoint(step.facts.now.shares)
            for name in step.facts.binds | step.facts.now.writes | step.facts.later.writes
        }

    def callers_of(self, names: Iterable[str]) -> set[str]:
        """The names, and the functions and classes that use one of them, however indirectly."""
        found, todo = set(names), list(names)
        seen: set[Step] = set()
        while todo:
            for step in self.later_readers.get(todo.pop(), ()):
                if step not in seen and isinstance(step.node, ast.FunctionDef | ast.ClassDef | ast.Assign):
                    seen.add(step)
                    todo += step.facts.binds - found
                    found |= step.facts.binds
        return found

    def _complete_effects(self, flat: set[str]) -> None:
        """Adds what can be told only from the whole file."""
        changers = {name for step in self.steps if step.facts.changes_arguments for name in step.facts.binds}
        for step in self.steps:
            for effects in (step.facts.now, step.facts.later):
                effects.writes.update(name for function, name in effects.passes if function in changers)
                effects.shares |= effects.shares_items - flat

    def _index(self, names: Callable[[Facts], set[str]]) -> Mapping[str, list[Step]]:
        index = defaultdict(list)
        for step in self.steps:
            for name in names(step.facts):
                index[name].append(step)
        return dict(index)

    def _find_helpers(self, node: ast.Import | ast.ImportFrom, helpers: Helpers) -> None:
        for written in modules_named(node):
            if written not in self.imports and (path := helpers.find(written, self.document)):
                self.imports[written] = path

    def _read_import(self, node: ast.Import | ast.ImportFrom, guarded: bool, helpers: Helpers) -> None:
        self._find_helpers(node, helpers)
        for alias in node.names:
            name, module = bound_name(alias), source_module(node, alias)
            if isinstance(node, ast.Import):
                whole = module if alias.asname else name
            else:
                whole = module + alias.name if module.endswith(".") else f"{module}.{alias.name}"
            if module not in self.imports:
                self.libraries[name] = whole
                if guarded:
                    self.optional.add(module.partition(".")[0])
            elif name == "*":
                self.stars.append(self.imports[module])
            elif whole in self.imports:
                self.borrowed[name] = (self.imports[whole], "")
            else:
                self.borrowed[name] = (self.imports[module], alias.name)


def source_module(node: ast.Import | ast.ImportFrom, alias: ast.alias) -> str:
    """The module that the import names, as written."""
    return alias.name if isinstance(node, ast.Import) else "." * node.level + (node.module or "")


def _imports(nodes: list[ast.stmt]) -> Iterator[tuple[ast.Import | ast.ImportFrom, bool]]:
    for node, guarded in nested_statements(nodes, into_definitions=True):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield node, guarded
