"""Imports point one way, and the grader knows no exercise."""

import ast
import sys

import pytest
from tests.commands import ROOT

from noisepac_grader.exercise import installed_folders

LAYERS = ["noisepac", "noisepac_grader", "noisepac_assignments", "noisepac_tui"]


def nodes(package):
    (folder,) = ROOT.glob(f"*/{package}")
    return [node for file in folder.rglob("*.py") for node in ast.walk(ast.parse(file.read_bytes()))]


def imported(package):
    found = nodes(package)
    names = [alias.name for node in found if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module for node in found if isinstance(node, ast.ImportFrom)]
    return {name.partition(".")[0] for name in names}


@pytest.mark.parametrize("level", range(3))
def test_no_package_imports_one_above_it(level):
    assert imported(LAYERS[level]).isdisjoint([*LAYERS[level + 1 :], "textual"])


def test_the_library_needs_numpy_alone():
    assert imported("noisepac") - sys.stdlib_module_names == {"noisepac", "numpy"}


def test_the_grader_names_no_exercise():
    constants = {node.value for node in nodes("noisepac_grader") if isinstance(node, ast.Constant)}
    assert len(installed_folders()) == 12
    assert constants.isdisjoint(installed_folders())
