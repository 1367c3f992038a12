"""Picks the statements that some functions may depend on, across the submission's files.

A name is needed *at a position*: the statements above it that bind the name are taken, back to one that
cannot fail. Whatever may change a needed object is taken wherever it stands. The one exception is an
*experiment*, a statement that calls a graded function: it is taken only if it binds a needed name or
plainly writes to one, never on suspicion.
"""

import ast
import bisect
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import partial

from noisepac_grader.submission.analysis.calls import NAMESPACE, PROCESS, library_state
from noisepac_grader.submission.analysis.definitions import Definitions
from noisepac_grader.submission.analysis.helpers import modules_named
from noisepac_grader.submission.analysis.script import Script, Step, source_module

_END = 2**62


def slice_for(homes: Mapping[str, str], definitions: Definitions) -> dict[str, list[Step]]:
    """For each file that takes part, its needed statements in order. `homes` maps functions to files."""
    work = _Work(definitions, set(homes.values()))
    for function, path in homes.items():
        work.want(path, function)
    while work.todo:
        work.todo.pop()()
    return {path: sorted(each.taken, key=lambda step: step.position) for path, each in work.slices.items()}


class _Work:
    """What the files' slices share. Tasks wait in a list, so that long chains need no deep recursion."""

    def __init__(self, definitions: Definitions, homes: set[str]) -> None:
        self.definitions = definitions
        self.homes = homes
        self.todo: list[Callable[[], None]] = []
        self.slices: dict[str, _Slice] = {}
        self._whole: set[str] = set()
        self._attributes: set[str] = set()

    def want(self, path: str, *names: str) -> None:
        script = self.definitions.scripts.get(path)
        if not script:
            return  # a folder that serves as a package
        if path not in self.slices:
            self.slices[path] = _Slice(script, self)
            self.todo.append(self.slices[path].start)
        self.todo += [partial(self.slices[path].need, name, _END) for name in names]

    def want_whole(self, path: str) -> None:
        """After `import utils`, any attribute that a needed statement spells may be one of its names."""
        if path not in self._whole and path in self.definitions.scripts:
            self._whole.add(path)
            self._want_attributes(path, self._attributes)

    def add_attributes(self, names: set[str]) -> None:
        if new := names - self._attributes:
            self._attributes |= new
            self.definitions.spend(len(self._whole))
            for path in self._whole:
                self._want_attributes(path, new)

    def _want_attributes(self, path: str, names: set[str]) -> None:
        self.want(path, *names & self.definitions.names_in(path), *names & {NAMESPACE})


class _Slice:
    def __init__(self, script: Script, work: _Work) -> None:
        self.taken: set[Step] = set()
        self._script = script
        self._work = work
        self._graded = work.definitions.functions
        self._ignored = work.definitions.ignored(script)
        self._learners = script.callers_of(self._graded)
        self._is_package = script.document.path.endswith("__init__.py")  # its imports add attributes to it
        self._watched: set[str] = set()
        self._visited: set[tuple[str, object, bool]] = set()
        self._spread: dict[str, set[str]] = defaultdict(set)
        # A name that a function reads is needed wherever that function might be called.
        self._deferred: set[str] = set()
        self._rebound: list[str] = []
        self._call_sites: list[int] = []

    def start(self) -> None:
        script, definitions = self._script, self._work.definitions
        definitions.spend(len(script.steps))
        self._watch(PROCESS)
        self._take_changers(NAMESPACE)
        if script.document.path not in self._work.homes:
            self._take_helper_changers()
        for step in script.steps:
            if isinstance(step.node, ast.Import | ast.ImportFrom):
                module = source_module(step.node, step.node.names[0])
                helper = script.imports.get(module)
                if module == "__future__" or (
                    helper and (self._is_package or definitions.acts_on_import(helper))
                ):
                    self._take(step)

    def need(self, name: str, position: int) -> None:
        if name == NAMESPACE:
            self._take_every_binding()
            return
        self._work.definitions.spend(1 + len(self._script.binders.get("*", ())))
        self._watch(name)
        binders = self._script.binders.get(name, [])
        only_fallbacks, floor = False, -1
        for index in range(bisect.bisect_left(binders, position, key=lambda step: step.position) - 1, -1, -1):
            step = binders[index]
            if step in self._ignored:
                continue
            if not self._first_time(name, step, only_fallbacks):
                floor = step.position
                break
            if not only_fallbacks or _is_cheap(step):
                self._take(step)
            if _cannot_fail(step):
                floor = step.position
                break
            # If this one fails, an earlier plain value stays in force, as it would in a notebook.
            only_fallbacks |= _replaces(step, name)
        for star in self._script.binders.get("*", ()):
            if floor < star.position < position and self._first_time(name, star, False):
                self._take_star(star, name)

    def _first_time(self, name: str, step: object, mode: bool) -> bool:
        before = len(self._visited)
        self._visited.add((name, step, mode))
        return len(self._visited) > before

    def _take_star(self, step: Step, name: str) -> None:
        for node in step.facts.imports:
            path = self._script.imports.get(source_module(node, node.names[0]))
            if path is None or self._work.definitions.may_export(path, name):
                self._take(step)
                if path:
                    self._work.want(path, name, "__all__")

    def _take(self, step: Step) -> None:
        if step not in self.taken and step not in self._ignored:
            self.taken.add(step)
            self._work.todo.append(partial(self._follow, step))

    def _follow(self, step: Step) -> None:
        facts = step.facts
        for name in facts.now.reads:
            self.need(name, step.position)
        for name in facts.later.reads - self._deferred:
            self._deferred.add(name)
            self.need(name, _END)
            if len(self._script.binders.get(name, ())) > 1:
                self._rebound.append(name)
                for position in self._call_sites:
                    self.need(name, position)
        if facts.now.calls and (self._script.stars or not self._script.runnable.isdisjoint(facts.now.shares)):
            self._call_sites.append(step.position)
            for name in self._rebound:
                self.need(name, step.position)
        for node in facts.imports:
            self._follow_import(node)
        computed = {NAMESPACE} if {"getattr", "vars"} & (facts.now.reads | facts.later.reads) else set()
        self._work.add_attributes(facts.attributes | facts.strings | computed)

    def _follow_import(self, node: ast.Import | ast.ImportFrom) -> None:
        imports = self._script.imports
        named = [written for written in modules_named(node) if written in imports]
        for alias in node.names:
            module = source_module(node, alias)
            if module not in imports:
                self._watch(library_state(module))
            elif isinstance(node, ast.ImportFrom):
                self._work.want(imports[module], alias.name)
                named = [written for written in named if written != module or self._is_package]
        for written in named:
            self._work.want(imports[written])
            self._work.want_whole(imports[written])
        if any(written in imports for written in modules_named(node)):
            self._take_helper_changers()

    def _take_helper_changers(self) -> None:
        """A helper's state can be changed from here, also through names that the answer never uses."""
        if not self._first_time("<helpers>", None, False):
            return
        for name, is_stateful in self._work.definitions.borrowed_names(self._script).items():
            self._take_changers(name)
            if is_stateful:
                self._take_users("mutates", [name])

    def _watch(self, name: str) -> None:
        if name in self._watched:
            return
        self._watched.add(name)
        script = self._script
        self._take_changers(name)
        if name in script.mutable or name in self._graded:
            for step in script.touchers.get(name, ()):
                self._take(step)
        if name in script.mutable:
            self._take_users("mutates", [name])
        if name in script.binders and name not in script.libraries:
            self._take_users("patches", [name])
            if any(isinstance(step.node, ast.ClassDef) for step in script.binders[name]):
                for step in script.later_sharers.get(name, ()):
                    if step.facts.later.patches:
                        self._take_users("mutates", step.facts.binds - self._graded)

    def _take_changers(self, name: str) -> None:
        # An experiment that saves a file or sets a library's option does so for its own sake.
        is_vital = name in (PROCESS, NAMESPACE) or name.isidentifier()
        for step in self._script.writers.get(name, ()):
            if is_vital or not self._is_experiment(step):
                self._take(step)
        for step in self._script.later_writers.get(name, ()):
            self._take_users("calls" if is_vital else "mutates", step.facts.binds - self._graded)
            if step.facts.now.calls and not isinstance(step.node, ast.FunctionDef | ast.ClassDef):
                self._take(step)  # it may call the function on the spot

    def _take_users(self, effect: str, names: Iterable[str]) -> None:
        """Takes the statements that have the effect and can reach one of the names, through any alias."""
        script, seen = self._script, self._spread[effect]
        todo = [name for name in names if name not in seen]
        seen.update(todo)
        while todo:
            name = todo.pop()
            holders = list(script.later_sharers.get(name, ())) if effect != "patches" else []
            for step in script.sharers.get(name, ()):
                is_experiment = self._is_experiment(step)
                if getattr(step.facts.now, effect) and (effect == "calls" or not is_experiment):
                    self._take(step)
                if not is_experiment:
                    holders.append(step)
            for step in holders:
                if self._first_time(effect, step.position, False):
                    aliases = step.facts.binds | step.facts.now.writes | step.facts.later.writes
                    new = aliases - seen - self._graded
                    seen |= new
                    todo += new

    def _take_every_binding(self) -> None:
        """Code that looks names up by computed strings could want any of them."""
        if self._first_time(NAMESPACE, None, False):
            for step in self._script.steps:
                if step.facts.binds and not self._is_experiment(step):
                    self._take(step)
                    self._work.todo += [partial(self._watch, name) for name in step.facts.binds]

    def _is_experiment(self, step: Step) -> bool:
        return step.facts.now.calls and not self._learners.isdisjoint(step.facts.now.reads)


def _cannot_fail(step: Step) -> bool:
    plain = isinstance(step.node, ast.FunctionDef | ast.ClassDef) or not step.facts.now.reads
    return (
        plain
        and not step.facts.now.calls
        and isinstance(step.node, ast.FunctionDef | ast.ClassDef | ast.Assign)
    )


def _is_cheap(step: Step) -> bool:
    return not step.facts.now.calls or isinstance(step.node, ast.FunctionDef | ast.ClassDef)


def _replaces(step: Step, name: str) -> bool:
    """Whether, if the statement succeeds, no earlier value of the name is left."""
    match step.node:
        case ast.Assign(targets):
            return any(isinstance(target, ast.Name) and target.id == name for target in targets)
    return isinstance(step.node, ast.AnnAssign | ast.FunctionDef | ast.ClassDef | ast.ImportFrom)
