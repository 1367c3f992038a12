"""Which global names hold objects that could change without being bound again."""

import ast
from collections.abc import Container, Mapping

from noisepac_grader.submission.analysis import calls
from noisepac_grader.submission.analysis.facts import Facts, nested_statements, root_and_path


class Mutability:
    """Is shown a file's statements in order."""

    def __init__(self, libraries: Mapping[str, str], borrowed: Container[str]) -> None:
        self.mutable: set[str] = set()
        self.deep: set[str] = set()  # the mutable ones, less plain lists and dicts of numbers and strings
        self._libraries = libraries
        self._borrowed = borrowed

    def add(self, top: ast.stmt, facts: Facts) -> None:
        unexplained = set(facts.defines)
        for node, _ in nested_statements([top], into_definitions=False) if facts.defines else ():
            match node:
                case ast.FunctionDef(name) | ast.ClassDef(name):
                    names, inert, flat = {name}, self._is_inert_definition(node), False
                case ast.For(target, value):
                    names, inert, flat = _names(target), self._is_inert(value) or self._is_flat(value), False
                case (
                    ast.Assign([target], value)
                    | ast.AnnAssign(target, value=ast.expr() as value)
                    | ast.AugAssign(target, value=value)
                ):
                    names, inert, flat = _names(target), self._is_inert(value), self._is_flat(value)
                case _:
                    continue
            unexplained -= names
            if not inert:
                self._mark(names, deep=not flat)
        self._mark(unexplained | (facts.later.writes - self._libraries.keys()), deep=True)
        self.deep |= facts.now.writes

    def _mark(self, names: set[str], deep: bool) -> None:
        self.mutable |= names
        if deep:
            self.deep |= names

    def _is_flat(self, value: ast.expr) -> bool:
        match value:
            case ast.List(items) | ast.Set(items) | ast.Dict(values=items):
                may_call = any(isinstance(node, ast.Name | ast.Lambda) for node in ast.walk(value))
                return not may_call and self._is_inert(*items)
        return False

    def _is_inert_definition(self, node: ast.FunctionDef | ast.ClassDef) -> bool:
        for decorator in node.decorator_list:
            root, path = root_and_path(decorator)
            if root not in self._libraries or "singledispatch" in self._libraries[root] + path:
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
                case ast.Name(name) if name not in self.mutable and name not in self._borrowed:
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
        return root in self._libraries and calls.gives_stateless(self._libraries[root] + path)


def _names(target: ast.expr) -> set[str]:
    return {
        node.id for node in ast.walk(target) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }
