"""Runs the installed commands, as a user would."""

import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
SOLUTIONS = ROOT / "assignments/solutions"
PROGRAMS = Path(sys.executable).parent
ENVIRONMENT = {**os.environ, "PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"}


def run(*command, cwd=None):
    words = [str(word) for word in command]
    return subprocess.run(words, cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True, timeout=280)


def grade(*arguments, cwd=None):
    return run("noisepac-grade", *arguments, cwd=cwd)


def graded(*arguments, cwd=None):
    return json.loads(grade(*arguments, "--json", cwd=cwd).stdout)


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def edited_solution(name, old, new):
    source = (SOLUTIONS / f"{name}.py").read_text()
    assert old in source
    return source.replace(old, new)
