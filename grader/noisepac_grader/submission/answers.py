"""Finds each different answer to an exercise and packs it as a Program."""

import ast
import difflib
import functools
import itertools
import posixpath
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from pathlib import PurePosixPath

import msgspec

from noisepac_grader.loading.program import Module, Program
from noisepac_grader.submission.analysis.calls import FILES
from noisepac_grader.submission.analysis.definitions import Definitions, shape
from noisepac_grader.submission.analysis.script import Script, Step, source_module
from noisepac_grader.submission.analysis.slicing import slice_for

MAX_ANSWERS = 16  # more than are ever graded: so many versions go to a human


class Missing(Exception):
    """None of an exercise's functions is defined. The message is for the student."""


def find_programs(
    scripts: Mapping[str, Script],
    functions: Sequence[str],
    starter: str,
    files: Collection[str],
    entry: str | None,
) -> list[Program]:
    """With an `entry`, only that file and what it writes may hold answers; the others are its helpers."""
    definitions = Definitions(scripts, functions, starter)
    handed_in = [
        each for path, each in scripts.items() if entry in (None, path) or path.startswith(f"{entry}/")
    ]
    holders = {name: _holders(name, handed_in, definitions) for name in functions}
    missing = {name: _why_missing(name, handed_in, definitions) for name in functions if not holders[name]}
    if len(missing) == len(functions):
        raise Missing("\n".join(missing.values()))
    return [
        _program(homes, missing, definitions, files)
        for homes in _different_answers(
            {name: paths for name, paths in holders.items() if paths}, definitions
        )
    ]


def _holders(name: str, scripts: list[Script], definitions: Definitions) -> list[str]:
    """The files that have the function, those that only import it last."""
    found = {script.document.path: steps for script in scripts if (steps := definitions.real(script, name))}
    return sorted(found, key=lambda path: name not in found[path][-1].facts.defines)


def _different_answers(holders: dict[str, list[str]], definitions: Definitions) -> list[dict[str, str]]:
    """A file's own functions stay together. What it lacks is filled in from each other version."""
    if all(len(paths) == 1 for paths in holders.values()):
        return [{name: paths[0] for name, paths in holders.items()}]
    shapes: dict[Hashable, int] = {}
    number = functools.cache(lambda node: shapes.setdefault(shape(node), len(shapes)))
    prints = {
        (name, path): _fingerprint(name, path, definitions, number)
        for name in holders
        for path in holders[name]
    }
    versions = {name: {prints[name, path]: path for path in reversed(holders[name])} for name in holders}
    answers: dict[Hashable, dict[str, str]] = {}
    for path in dict.fromkeys(itertools.chain(*holders.values())):
        choices = [[path] if (name, path) in prints else sorted(versions[name].values()) for name in holders]
        for choice in itertools.product(*choices):
            homes = dict(zip(holders, choice, strict=True))
            answers.setdefault(tuple(prints[home] for home in homes.items()), homes)
            if len(answers) == MAX_ANSWERS:
                return list(answers.values())
    return list(answers.values())


def _fingerprint(
    name: str, path: str, definitions: Definitions, number: Callable[[ast.stmt], int]
) -> Hashable:
    """What the function's code comes to, whichever files it is spread over."""
    files: set[Hashable] = set()
    for part, steps in slice_for({name: path}, definitions).items():
        script = definitions.scripts[part]
        files.add(
            tuple(
                number(step.node) for step in steps if step.node and not _only_passes_on(step, script, name)
            )
        )
        if any(FILES in step.facts.now.reads or FILES in step.facts.later.reads for step in steps):
            files.add(posixpath.dirname(path))  # the same code in another folder reads other data
    return frozenset(files - {()})


def _only_passes_on(step: Step, script: Script, name: str) -> bool:
    match step.node:
        case ast.ImportFrom(names=[alias]) as node if alias.name in (name, "*") and not alias.asname:
            return source_module(node, alias) in script.imports
    return False


def _program(
    homes: dict[str, str], missing: dict[str, str], definitions: Definitions, files: Collection[str]
) -> Program:
    scripts = definitions.scripts
    slices = slice_for(homes, definitions)
    origins = dict.fromkeys(scripts[path].document.written_as or path for path in homes.values())
    program = Program(" and ".join(origins), {}, homes=homes, missing=missing)
    for path, steps in sorted(slices.items()):
        script = scripts[path]
        statements = [
            msgspec.structs.replace(step.statement, keeps=definitions.impostors(script, step))
            for step in steps
        ]
        location = script.document.written_as or path
        program.modules[path] = Module(location, statements, script.imports, sorted(script.optional))
        program.sources |= {each.filename: script.sources[each.filename] for each in statements}
    for path in {each for part in slices for each in scripts[part].imports.values()} - slices.keys():
        program.modules[path] = Module(path)
    for name, path in homes.items():
        program.notes += _choice_made(name, scripts[path], definitions)
    strings = {text for steps in slices.values() for step in steps for text in step.facts.strings}
    program.folder = _working_folder(program.modules[next(iter(homes.values()))].path, strings, files)
    return program


def _choice_made(name: str, script: Script, definitions: Definitions) -> list[str]:
    written = [step for step in definitions.real(script, name) if isinstance(step.node, ast.FunctionDef)]
    if not written:
        return []
    graded = written[-1]
    for step in script.binders[name]:
        if step.position > graded.position and step.statement.problem:
            return [
                f"The {name} at {graded.statement.place} counts, not the later one: {step.statement.problem}"
            ]
    if len(written) > 1:
        return [f"{name} is defined more than once; the last counts ({graded.statement.place})."]
    return []


def _working_folder(path: str, strings: set[str], files: Collection[str]) -> str:
    """The nearest folder above the answer from which a name that its code spells leads to a file."""
    folders = ["" if each.name == "" else str(each) for each in PurePosixPath(path).parents]
    names = [text for text in strings if 0 < len(text) < 256]
    for folder in folders if len(folders) > 1 else ():
        if any(posixpath.normpath(posixpath.join(folder, name)) in files for name in names):
            return folder
    return folders[0]


def _why_missing(name: str, scripts: list[Script], definitions: Definitions) -> str:
    binders = [step for script in scripts for step in script.binders.get(name, ())]
    steps = [step for script in scripts for step in script.steps]
    hiding = [step for step in steps if step.statement.problem and f"def {name}" in step.statement.text]
    if broken := [step for step in binders if step.statement.problem] or hiding:
        return f"{name} was never defined, because {broken[-1].statement.problem}"
    reason = f"{name} is not defined in your submission."
    if untouched := [step for step in binders if definitions.is_untouched(step)]:
        reason = f"{name} is still the untouched starter ({untouched[-1].statement.place})."
    elif binders:
        how = "imported" if binders[-1].facts.imports else "bound"
        reason = f"{name} is only {how} ({binders[-1].statement.place}), not written in your submission."
    for step in steps:
        if step.node and f"def {name}(" in step.statement.text and step.facts.binds - {name}:
            return f"{reason} It is indented inside another definition ({step.statement.place}): move it out."
    others = {
        other.lower(): step
        for step in steps
        if isinstance(step.node, ast.FunctionDef) and not definitions.is_untouched(step)
        for other in step.facts.binds - definitions.functions
        if len(other) < 2 * len(name)
    }
    if close := difflib.get_close_matches(name, others, n=1, cutoff=0.8):
        near = others[close[0]].statement
        return f"{reason} There is a {near.binds[0]} ({near.place}): the name must match exactly."
    return reason
