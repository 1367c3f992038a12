"""Works out the Facts of a statement from its syntax tree."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, field

from noisepac_grader.submission.analysis import calls
from noisepac_grader.submission.analysis.calls import FILES, NAMESPACE
from noisepac_grader.submission.analysis.facts import (
    Effects,
    Facts,
    bound_name,
    is_placeholder,
    root_and_path,
)


@dataclass
class _Scope:
    parent: "_Scope | None"
    effects: Effects
    is_class: bool = False
    is_comprehension: bool = False
    parameters: frozenset[str] = frozenset()
    local: set[str] = field(default_factory=set)
    declared_global: set[str] = field(default_factory=set)

    def sees_global(self, name: str) -> bool:
        scope = self
        while scope.parent and name not in scope.declared_global:
            # A class body may read a global before it binds the same name, so its names hide nothing.
            if name in scope.local and not scope.is_class:
                return False
            scope = scope.parent
        return True


def facts_of(node: ast.stmt, libraries: Mapping[str, str]) -> Facts:
    """`libraries` maps each name that the file imports from a library to its dotted path."""
    return _Walk(libraries).run(node)


class _Walk:
    """Keeps its own stack, so that no depth of nesting is too much for it."""

    def __init__(self, libraries: Mapping[str, str]) -> None:
        self._libraries = libraries
        self._facts = Facts()
        self._stack: list[tuple[ast.AST, _Scope, bool]] = []
        self._whole_statement: ast.expr | None = None
        self._discarded: set[ast.AST] = set()
        # Whether a name is global is known only once its whole scope has been seen.
        self._uses: list[tuple[_Scope, str, set[str]]] = []
        self._passes: list[tuple[_Scope, str, str]] = []
        self._stores: list[tuple[_Scope, str]] = []

    def run(self, statement: ast.stmt) -> Facts:
        facts = self._facts
        self._whole_statement = statement.value if isinstance(statement, ast.Expr) else None
        self._stack.append((statement, _Scope(None, facts.now), True))
        while self._stack:
            node, scope, shared = self._stack.pop()
            getattr(self, f"_{type(node).__name__}", self._children)(node, scope, shared)
        for scope, name, target in self._uses:
            if scope.sees_global(name):
                target.add(name)
            elif name in scope.parameters and (
                target is scope.effects.writes or target is scope.effects.touches
            ):
                facts.changes_arguments = True
        for scope, function, name in self._passes:
            if scope.sees_global(name):
                scope.effects.passes.add((function, name))
        for scope, name in self._stores:
            if name in scope.declared_global:
                scope.effects.writes.add(name)
        return facts

    def _push(self, scope: _Scope, shared: bool, *nodes: ast.AST | None) -> None:
        self._stack += [(node, scope, shared) for node in nodes if node]

    def _children(self, node: ast.AST, scope: _Scope, shared: bool) -> None:
        self._push(scope, shared or isinstance(node, ast.stmt), *ast.iter_child_nodes(node))

    def _bind(self, scope: _Scope, name: str | None, defines: bool = False) -> None:
        if name and scope.parent:
            scope.local.add(name)
            self._stores.append((scope, name))
        elif name:
            self._facts.binds.add(name)
            if defines:
                self._facts.defines.add(name)

    def _store_into(self, target: ast.expr, scope: _Scope) -> None:
        root, path = root_and_path(target)
        scope.effects.mutates = True
        self._uses.append((scope, root, scope.effects.writes))
        if root in self._libraries and not calls.only_shows(dotted := self._libraries[root] + path):
            scope.effects.writes.add(
                NAMESPACE if dotted.startswith("sys.modules") else calls.library_state(dotted)
            )

    def _Name(self, node: ast.Name, scope: _Scope, shared: bool) -> None:
        if not isinstance(node.ctx, ast.Load):
            self._bind(scope, node.id, defines=isinstance(node.ctx, ast.Store))
            return
        self._uses.append((scope, node.id, scope.effects.reads))
        if shared:
            self._uses.append((scope, node.id, scope.effects.shares))

    def _Constant(self, node: ast.Constant, scope: _Scope, shared: bool) -> None:
        if isinstance(node.value, str):
            self._facts.strings.add(node.value)

    def _Attribute(self, node: ast.Attribute, scope: _Scope, shared: bool) -> None:
        self._facts.attributes.add(node.attr)
        if changed := not isinstance(node.ctx, ast.Load):
            scope.effects.patches |= getattr(node.value, "id", "") != "self"
            self._store_into(node, scope)
        self._push(scope, shared or changed, node.value)

    def _Subscript(self, node: ast.Subscript, scope: _Scope, shared: bool) -> None:
        if changed := not isinstance(node.ctx, ast.Load):
            self._store_into(node, scope)
        if shared and not changed:
            self._share_items(node.value, scope)
        else:
            self._push(scope, changed, node.value)
        self._push(scope, False, node.slice)

    def _share_items(self, container: ast.expr, scope: _Scope) -> None:
        if isinstance(container, ast.Name):
            self._uses.append((scope, container.id, scope.effects.shares_items))
        self._push(scope, not isinstance(container, ast.Name), container)

    def _For(self, node: ast.For, scope: _Scope, shared: bool) -> None:
        self._share_items(node.iter, scope)
        self._push(scope, True, node.target, *node.body, *node.orelse)

    def _Compare(self, node: ast.expr, scope: _Scope, shared: bool) -> None:
        self._children(node, scope, False)

    _UnaryOp = _JoinedStr = _Compare

    def _BinOp(self, node: ast.BinOp, scope: _Scope, shared: bool) -> None:
        joins_containers = isinstance(node.op, ast.Add | ast.Mult | ast.BitOr)
        self._push(scope, shared and joins_containers, node.left, node.right)

    def _Expr(self, node: ast.Expr, scope: _Scope, shared: bool) -> None:
        self._discarded.add(node.value)
        self._push(scope, False, node.value)

    def _Assign(self, node: ast.Assign, scope: _Scope, shared: bool) -> None:
        if isinstance(node.value, ast.Call) and root_and_path(node.value)[0] == NAMESPACE:
            self._store_into(node.value, scope)  # `names = globals()`, to be written through later
        self._children(node, scope, True)

    def _AnnAssign(self, node: ast.AnnAssign, scope: _Scope, shared: bool) -> None:
        self._push(scope, True, node.value, node.target if node.value or scope.parent else None)
        self._push(scope, False, node.annotation)

    def _AugAssign(self, node: ast.AugAssign, scope: _Scope, shared: bool) -> None:
        if isinstance(node.target, ast.Name):
            effects = scope.effects
            effects.mutates = True
            self._uses += [(scope, node.target.id, each) for each in (effects.reads, effects.shares)]
        self._children(node, scope, True)

    def _NamedExpr(self, node: ast.NamedExpr, scope: _Scope, shared: bool) -> None:
        self._push(scope, True, node.value)
        while scope.is_comprehension and scope.parent:
            scope = scope.parent
        self._bind(scope, node.target.id, defines=True)

    def _Call(self, node: ast.Call, scope: _Scope, shared: bool) -> None:
        effects = scope.effects
        effects.calls = True
        self._push(scope, True, node.func)
        match node.func:
            case ast.Name(last) | ast.Attribute(attr=last):
                pass
            case _:
                last = ""
        root, path = root_and_path(node.func)
        match last, node.args:
            case "import_module" | "__import__", [ast.Constant(str(module)), *_]:
                self._facts.imports.append(ast.Import([ast.alias(module)]))
            case "__subclasses__", _:
                effects.reads.add(NAMESPACE)
            case "seed", _ if node is self._whole_statement:  # in a loop it only serves an experiment
                effects.writes.add(
                    calls.library_state(self._libraries[root]) if root in self._libraries else root
                )
        if last in calls.FILE_WRITERS:
            effects.writes.add(FILES)
        elif last.startswith(calls.FILE_READERS):
            effects.reads.add(FILES)
        if root in self._libraries:
            keeps_arguments = self._library_call(node, self._libraries[root] + path, scope)
        elif path or root == NAMESPACE:
            keeps_arguments = True
        else:
            keeps_arguments = self._function_call(node, root, scope)
        # `np.sort(x)` calls a function of a module, not a method of an object.
        is_function = root in self._libraries and "()" not in path and "." not in self._libraries[root]
        if isinstance(node.func, ast.Attribute) and last not in calls.READERS and not is_function:
            effects.mutates |= root not in self._libraries or last in calls.MUTATORS
            is_sure = last in calls.MUTATORS and "()" not in path
            self._uses.append((scope, root, effects.writes if is_sure else effects.touches))
        self._push(scope, keeps_arguments, *node.args, *node.keywords)

    def _library_call(self, node: ast.Call, dotted: str, scope: _Scope) -> bool:
        if calls.only_shows(dotted):
            return dotted.startswith(("tqdm", "rich.progress"))
        last = dotted.rpartition(".")[2]
        is_discarded = node in self._discarded
        if (last.startswith(calls.SETTERS) and is_discarded) or (
            last in calls.MUTATORS and dotted.count(".") > 1 and "()" not in dotted
        ):
            scope.effects.writes.add(calls.library_state(dotted))
        if (
            is_discarded
            or last in calls.IN_PLACE | calls.MUTATORS
            or any(k.arg == "out" for k in node.keywords)
        ):
            scope.effects.mutates = True
        return not dotted.startswith("math.")

    def _function_call(self, node: ast.Call, name: str, scope: _Scope) -> bool:
        effects = scope.effects
        if name in ("exec", "eval", "globals") or (
            name in calls.NAMESPACE_VIEWS and not node.args and not scope.parent
        ):
            effects.reads.add(NAMESPACE)
        if name == "exec" or (name == "eval" and node in self._discarded):
            effects.writes.add(NAMESPACE)
        elif name in ("setattr", "delattr") and node.args:
            effects.patches = True
            self._store_into(node.args[0], scope)
        if name in calls.SCALAR_BUILTINS or name in calls.SHOWING_BUILTINS:
            return False
        effects.mutates |= name not in calls.PURE_BUILTINS
        for argument in (*node.args, *(keyword.value for keyword in node.keywords)):
            if isinstance(argument, ast.Name):
                self._passes.append((scope, name, argument.id))
        return True

    def _FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef, scope: _Scope, shared: bool) -> None:
        self._definition(node, scope)
        self._push(scope, False, node.returns)
        self._push(self._function_scope(node.args, scope), True, *node.body)

    _AsyncFunctionDef = _FunctionDef

    def _Lambda(self, node: ast.Lambda, scope: _Scope, shared: bool) -> None:
        self._push(self._function_scope(node.args, scope), True, node.body)

    def _ClassDef(self, node: ast.ClassDef, scope: _Scope, shared: bool) -> None:
        self._definition(node, scope)
        if node.bases or node.keywords:  # __init_subclass__ or a metaclass may run
            scope.effects.calls = scope.effects.mutates = True
        self._push(scope, True, *node.bases, *node.keywords)
        self._push(_Scope(scope, scope.effects, is_class=True), True, *node.body)

    def _definition(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef, scope: _Scope) -> None:
        self._bind(scope, node.name, defines=not is_placeholder(node))
        self._push(scope, True, *(ast.Call(decorator, [], []) for decorator in node.decorator_list))
        self._push(scope, False, *getattr(node, "type_params", ()))

    def _function_scope(self, arguments: ast.arguments, scope: _Scope) -> _Scope:
        every = (
            *arguments.posonlyargs,
            *arguments.args,
            *arguments.kwonlyargs,
            arguments.vararg,
            arguments.kwarg,
        )
        parameters = [parameter for parameter in every if parameter]
        self._push(scope, True, *arguments.defaults, *arguments.kw_defaults)
        self._push(scope, False, *(parameter.annotation for parameter in parameters))
        names = frozenset(parameter.arg for parameter in parameters)
        return _Scope(scope, self._facts.later, parameters=names - {"self"}, local=set(names))

    def _ListComp(self, node: ast.ListComp | ast.DictComp, scope: _Scope, shared: bool) -> None:
        inner = _Scope(scope, scope.effects, is_comprehension=True)
        first, *others = node.generators
        self._share_items(first.iter, scope)
        elements = (node.key, node.value) if isinstance(node, ast.DictComp) else (node.elt,)
        self._push(inner, True, first.target, *first.ifs, *others, *elements)

    _SetComp = _DictComp = _GeneratorExp = _ListComp

    def _Global(self, node: ast.Global, scope: _Scope, shared: bool) -> None:
        scope.declared_global.update(node.names)

    def _Import(self, node: ast.Import | ast.ImportFrom, scope: _Scope, shared: bool) -> None:
        self._facts.imports.append(node)
        for alias in node.names:
            self._bind(scope, bound_name(alias))

    _ImportFrom = _Import

    def _ExceptHandler(self, node: ast.AST, scope: _Scope, shared: bool) -> None:
        self._bind(scope, getattr(node, "name", None) or getattr(node, "rest", None))
        self._children(node, scope, True)

    _MatchAs = _MatchStar = _MatchMapping = _ExceptHandler
