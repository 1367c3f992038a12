"""One parsed file, indexed by the names that its statements use. Nothing here depends on the exercise."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from noisepac_grader.errors import Unreadable
from noisepac_grader.loading.program import Statement
from noisepac_grader.submission import calls
from noisepac_grader.submission.documents import Document
from noisepac_grader.submission.facts import Facts, bound_name, facts_of, root_and_path
from noisepac_grader.submission.helpers import Helpers, modules_named
from noisepac_grader.submission.statements import split_document

MAX_STATEMENTS = 10_000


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
        if len(parsed) > MAX_STATEMENTS:
            raise Unreadable(f"{document.path} has more than {MAX_STATEMENTS:,} top-level statements")

        self.imports: dict[str, str] = {}  # as Module.imports
        self.optional: set[str] = set()
        self.libraries: dict[str, str] = {}  # a name -> the dotted path that it was imported from
        self.borrowed: dict[str, tuple[str, str]] = {}  # a name -> a helper's path, and its name there or ""
        self.stars: list[str] = []  # the helpers whose every name is imported
        for node, guarded in _imports([each.node for each in parsed if each.node]):
            self._read_import(node, guarded, helpers)

        self.steps: list[Step] = []
        self.mutable: set[str] = set()
        for position, each in enumerate(parsed):
            facts = (
                facts_of(each.node, self.libraries) if each.node else Facts(binds=set(each.statement.binds))
            )
            each.statement.binds = sorted(facts.binds - {"*"})
            self.steps.append(Step(position, each.statement, each.node, facts))
            if each.node:
                self.mutable.update(self._mutable_names(each.node, facts))
            self.mutable |= facts.later.writes - self.libraries.keys()

        self.binders = self._index(lambda facts: facts.binds)
        self.touchers = self._index(lambda facts: facts.now.touches)
        self.sharers = self._index(lambda facts: facts.now.shares)
        self.later_readers = self._index(lambda facts: facts.later.reads)
        self.later_sharers = self._index(lambda facts: facts.later.shares)
        changers = {name for step in self.steps if step.facts.changes_arguments for name in step.facts.binds}
        for step in self.steps:
            for effects in (step.facts.now, step.facts.later):
                effects.writes.update(name for function, name in effects.passes if function in changers)
        self.writers = self._index(lambda facts: facts.now.writes)
        self.later_writers = self._index(lambda facts: facts.later.writes)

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

    def _index(self, names: Callable[[Facts], set[str]]) -> Mapping[str, list[Step]]:
        index = defaultdict(list)
        for step in self.steps:
            for name in names(step.facts):
                index[name].append(step)
        return dict(index)

    def _read_import(self, node: ast.Import | ast.ImportFrom, guarded: bool, helpers: Helpers) -> None:
        for written in modules_named(node):
            if written not in self.imports and (path := helpers.find(written, self.document)):
                self.imports[written] = path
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

    def _mutable_names(self, top: ast.stmt, facts: Facts) -> set[str]:
        """Those of the statement's names whose objects could change without being bound again."""
        names = set(facts.defines)
        if not names:
            return names
        doubtful: set[str] = set()
        for node, _ in _statements([top], into_definitions=False):
            match node:
                case ast.FunctionDef(name) | ast.ClassDef(name):
                    targets, inert = [name], self._is_inert_definition(node)
                case (
                    ast.Assign([target], value)
                    | ast.AnnAssign(target, value=ast.expr() as value)
                    | ast.AugAssign(target, value=value)
                    | ast.For(target, value)
                ):
                    targets = [each.id for each in ast.walk(target) if isinstance(each, ast.Name)]
                    unpacked = isinstance(node, ast.For) and isinstance(value, ast.List)
                    inert = self._is_inert(*(value.elts if unpacked else [value]))  # type: ignore[attr-defined]
                    inert = inert and not (isinstance(value, ast.Name) and value.id in facts.defines)
                case _:
                    continue
            (names.difference_update if inert else doubtful.update)(targets)
        return names | (doubtful & facts.defines)

    def _is_inert_definition(self, node: ast.FunctionDef | ast.ClassDef) -> bool:
        for decorator in node.decorator_list:
            root, path = root_and_path(decorator)
            if root not in self.libraries or "singledispatch" in self.libraries[root] + path:
                return False
        if isinstance(node, ast.FunctionDef):
            return self._is_inert(*node.args.defaults, *filter(None, node.args.kw_defaults))
        for member in node.body:
            match member:
                case ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value) if not self._is_inert(
                    value
                ):
                    return False
                case ast.FunctionDef(args=ast.arguments(args=[ast.arg("cls"), *_])):
                    return False
        return True

    def _is_inert(self, *values: ast.expr) -> bool:
        """Whether the values are numbers, strings, functions or tuples of those."""
        todo = list(values)
        while todo:
            match todo.pop():
                case ast.Constant() | ast.JoinedStr() | ast.Lambda():
                    pass
                case ast.Name(name) if name not in self.mutable and name not in self.borrowed:
                    pass
                case ast.BinOp(left, _, right):
                    todo += [left, right]
                case ast.UnaryOp(_, operand):
                    todo.append(operand)
                case ast.Tuple(elements):
                    todo += elements
                case ast.Call(ast.Name(name)) if name in calls.SCALAR_BUILTINS:
                    pass
                case ast.Call(function) if self._gives_stateless(function):
                    pass
                case _:
                    return False
        return True

    def _gives_stateless(self, function: ast.expr) -> bool:
        root, path = root_and_path(function)
        return root in self.libraries and calls.gives_stateless(self.libraries[root] + path)


def source_module(node: ast.Import | ast.ImportFrom, alias: ast.alias) -> str:
    """The module that the import names, as written."""
    return alias.name if isinstance(node, ast.Import) else "." * node.level + (node.module or "")


def _imports(nodes: list[ast.stmt]) -> Iterator[tuple[ast.Import | ast.ImportFrom, bool]]:
    for node, guarded in _statements(nodes, into_definitions=True):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield node, guarded


def _statements(nodes: list[ast.stmt], into_definitions: bool) -> Iterator[tuple[ast.AST, bool]]:
    """Nested statements in order, each with whether it is in the body of a `try`."""
    todo: list[tuple[ast.AST, bool]] = [(node, False) for node in reversed(nodes)]
    while todo:
        node, guarded = todo.pop()
        yield node, guarded
        if into_definitions or not isinstance(node, ast.FunctionDef | ast.ClassDef):
            for part in ("finalbody", "orelse", "handlers", "cases", "body"):
                inside = guarded or (part == "body" and bool(getattr(node, "handlers", None)))
                todo += [(child, inside) for child in reversed(getattr(node, part, ()))]
