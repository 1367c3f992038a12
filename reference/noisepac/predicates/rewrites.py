"""Comprehensions that branch on every element, rewritten to equal ones that do not.

all([not z(x) for z in rules]) asks for the value of each bit before `all` sees any, and no stand-in can
change what `not` or `if` returns. The rewrites hold for code without side effects.
"""

import ast
import dis
import linecache
from functools import lru_cache
from types import CodeType
from typing import Any

BUILT_INS_USED = frozenset({"all", "any", "bool", "len", "sum"})
_SAME_STEP = {"LOAD_METHOD": "LOAD_ATTR"}  # which one is used depends on the imports around the function


def _call(name: str, argument: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), [argument], [])


def _tests(node: ast.expr) -> ast.GeneratorExp | None:
    """For [e for v in values if test], the generator of bool(test)."""
    if not isinstance(node, ast.ListComp | ast.GeneratorExp) or len(node.generators[-1].ifs) != 1:
        return None
    return ast.GeneratorExp(_call("bool", _as_test(node.generators[-1].ifs.pop())), node.generators)


def _as_value(node: ast.expr) -> ast.expr:
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return ast.Compare(_call("bool", _as_test(node.operand)), [ast.Eq()], [ast.Constant(False)])
    if isinstance(node, ast.IfExp):
        node.body, node.orelse = _as_value(node.body), _as_value(node.orelse)
    return node


def _as_test(node: ast.expr) -> ast.expr:
    """An expression with the same truth. A guard such as `z is None or z(x)` still guards."""
    if not isinstance(node, ast.BoolOp):
        return _as_value(node)
    parts = ", ".join(f"lambda: ({ast.unparse(_as_test(value))})" for value in node.values)
    name = "all" if isinstance(node.op, ast.And) else "any"
    return ast.parse(f"{name}(part() for part in ({parts}))", mode="eval").body


class _Rewriter(ast.NodeTransformer):
    def visit_ListComp(self, node: ast.ListComp | ast.GeneratorExp) -> ast.expr:
        self.generic_visit(node)
        node.elt = _as_value(node.elt)
        return node

    visit_GeneratorExp = visit_ListComp

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.op, ast.Not) and isinstance(node.operand, ast.ListComp):
            node.operand = _call("any", tests) if (tests := _tests(node.operand)) else node.operand
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        if not isinstance(node.func, ast.Name) or len(node.args) != 1 or node.keywords:
            return node
        name, items = node.func.id, node.args[0]
        if name in ("all", "any") and isinstance(items, ast.ListComp | ast.GeneratorExp):
            return _call(name, ast.GeneratorExp(_as_test(items.elt), items.generators))
        ones = isinstance(items, ast.ListComp | ast.GeneratorExp) and ast.unparse(items.elt) == "1"
        counts = (name == "sum" and ones) or (name == "len" and isinstance(items, ast.ListComp))
        return _call("sum", tests) if counts and (tests := _tests(items)) else node


def _compiled(function: Any, like: CodeType) -> CodeType:
    """The function's code, inside an outer one that supplies the same closure."""
    module: Any = ast.parse(f"def outer({', '.join(like.co_freevars)}): pass")
    module.body[0].body = [function if isinstance(function, ast.stmt) else ast.Expr(function)]
    if like.co_name.isidentifier() and like.co_name not in like.co_freevars:
        module.body[0].body.insert(0, ast.Global([like.co_name]))
    code = compile(ast.fix_missing_locations(module), like.co_filename, "exec", dont_inherit=True)
    for _ in range(2):
        code = [constant for constant in code.co_consts if isinstance(constant, CodeType)][-1]
    return code


def _steps(code: CodeType) -> list[object]:
    return [
        _steps(step.argval)
        if isinstance(step.argval, CodeType)
        else (_SAME_STEP.get(step.opname, step.opname), step.opcode in dis.hasjrel or step.argval)
        for step in dis.get_instructions(code)
        if step.opname not in ("PUSH_NULL", "EXTENDED_ARG")
    ]


@lru_cache(maxsize=1 << 8)
def rewritten(code: CodeType, filename: str) -> CodeType | None:
    """None if there is nothing to rewrite, or if no source at hand compiles to this very code."""
    try:
        tree = ast.parse("".join(linecache.getlines(filename)))
        for node in ast.walk(tree):
            starts_here = (
                isinstance(node, ast.FunctionDef | ast.Lambda) and node.lineno == code.co_firstlineno
            )
            if starts_here and _steps(_compiled(node, code)) == _steps(code):
                return _improved(node, code)
    except SyntaxError:
        pass
    return None


def _improved(function: Any, code: CodeType) -> CodeType | None:
    bound = {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
    bound |= {n.id for n in ast.walk(function) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    if not BUILT_INS_USED.isdisjoint([*bound, *code.co_freevars]):
        return None
    source = ast.unparse(_Rewriter().visit(function))
    (statement,) = ast.parse(source).body  # parsed anew, so that every node has a consistent position
    new = _compiled(getattr(statement, "value", statement), code)
    return new if new.co_freevars == code.co_freevars and _steps(new) != _steps(code) else None
