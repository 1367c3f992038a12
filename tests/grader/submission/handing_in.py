"""Builds submissions for tests and loads them as the worker would."""

import io
import json
import zipfile
from textwrap import dedent

from tests import commands

from noisepac_grader.loading import load
from noisepac_grader.submission import from_files

STARTER = 'def answer(x):\n    """Double it."""\n    raise NotImplementedError\n'
GOOD = "def answer(x):\n    return 2 * x\n"
WRONG = "def answer(x):\n    return 0\n"


def notebook(*cells, **fields):
    cells = [
        cell if isinstance(cell, dict) else {"cell_type": "code", "source": cell.splitlines(keepends=True)}
        for cell in cells
    ]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5} | fields)


def as_bytes(files):
    if isinstance(files, str):
        files = {"hw.py": dedent(files)}
    return {name: text.encode() if isinstance(text, str) else text for name, text in files.items()}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for name, content in as_bytes(files).items():
            archive.writestr(name, content)
    return stream.getvalue()


def write(folder, files):
    return commands.write(folder, as_bytes(files))


def submit(files):
    return from_files(as_bytes(files))


def programs(files, functions=("answer",)):
    return submit(files).programs(functions, STARTER)


def program(files, functions=("answer",)):
    (only,) = programs(files, functions)
    return only


def loaded(files):
    return load(program(files), ["answer"])


def result(files):
    """answer(21), which is 42 in every right submission."""
    return result_of(submit(files))


def result_of(submission):
    (only,) = submission.programs(["answer"], STARTER)
    found = load(only, ["answer"])
    assert not found.missing
    return found.functions["answer"](21)
