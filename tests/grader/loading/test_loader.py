import builtins
import re
import signal
import sys

import pytest
from tests.grader.submission.handing_in import GOOD, loaded, notebook, program, result, write

from noisepac_grader.loading import clock, load

USES_K = "\ndef answer(x): return K * x\n"


def failure(found):
    with pytest.raises((NameError, AttributeError)) as caught:
        found.functions["answer"](21)
    return caught.value


@pytest.mark.parametrize(
    ("statement", "error"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("input()", "EOFError"),
        ("exit()", "SystemExit"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("while True: pass", "TooSlow"),
        ("import time; time.sleep(5)", "TooSlow"),
        ("while True:\n        try: sum(x for x in range(10**7))\n        except: pass", "TooSlow"),
    ],
)
def test_a_needed_statement_that_fails_costs_only_itself(monkeypatch, statement, error):
    monkeypatch.setattr(clock, "STATEMENT_SECONDS", 0.05)
    before = signal.getsignal(signal.SIGALRM), sys.gettrace()
    found = loaded({"hw.py": f"if True:\n    J = 1\n    {statement}\nK = 2 * J{USES_K}"})
    assert found.functions["answer"](21) == 42
    assert found.notes[0].startswith("hw.py, line 1 failed") and error in found.notes[0]
    assert (signal.getsignal(signal.SIGALRM), sys.gettrace()) == before
    assert signal.getitimer(signal.ITIMER_PROF) == (0, 0)


def test_a_slow_statement_in_a_helper_does_not_cost_its_import(monkeypatch):
    monkeypatch.setattr(clock, "STATEMENT_SECONDS", 0.05)
    assert result({"hw.py": f"from k import K{USES_K}", "k.py": "for K in iter(int, 1): pass\nK += 2"}) == 42


def test_a_failed_assignment_leaves_the_earlier_value():
    assert result(f"K = 2\nK = int(input()){USES_K}") == 42


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (
            {"hw.py": f"J = 1 / 0\nK = J{USES_K}"},
            "line 2 failed: NameError.*line 1 failed: ZeroDivisionError",
        ),
        ({"hw.ipynb": notebook("K = = 2", USES_K)}, "cell 1, line 1 has a syntax error"),
        (
            {"hw.py": f"from k import K{USES_K}", "k.py": "K = 1 / 0"},
            "k.py, line 1 failed: ZeroDivisionError",
        ),
        (
            {"hw.py": "import k\ndef answer(x): k.get()", "k.py": "def get(:"},
            "k.py, line 1 has a syntax error",
        ),
        ({"hw.py": f"from math import floor, K{USES_K}"}, "cannot import name 'K'"),
        ({"hw.py": f"if __name__ == '__main__':\n    K = 2{USES_K}"}, "grading does not run"),
    ],
)
def test_a_later_error_is_traced_to_the_failed_statement(files, cause):
    found = loaded(files)
    assert re.search(cause, found.explain(failure(found)))
    assert (
        found.explain(NameError("name 'other' is not defined")) == found.explain(ValueError("name 'K'")) == ""
    )


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (f"@unknown\n{GOOD}", "line 1 failed: NameError"),
        ("\ndef answer(x):\n    break", "'break' outside loop"),
        ("answer = [1]", "a list, not a function"),
        (f"import absent_library\n@absent_library.fast\n{GOOD}", "does not provide absent_library"),
    ],
)
def test_a_function_that_does_not_load_is_explained(code, cause):
    found = loaded(code)
    assert not found.functions
    assert cause in found.missing["answer"]


def test_a_star_import_does_not_replace_the_answer():
    code = "def floor(x): return ceil(x)\nfrom math import *"
    assert load(program(code, ["floor"]), ["floor"]).functions["floor"](0.5) == 1


@pytest.mark.parametrize(
    "code",
    [
        """
        from __future__ import annotations
        from dataclasses import dataclass
        from typing import ClassVar
        import pickle
        @dataclass
        class Box:
            count: ClassVar[int] = 0
            k: int
        def answer(x): return pickle.loads(pickle.dumps(Box(2))).k * x
        """,
        """
        import inspect
        def helper():
            return 0
        def answer(x): return 2 * x * (inspect.getsource(helper) == "def helper():\\n    return 0\\n")
        """,
        """
        import warnings, numpy as np
        def answer(x):
            warnings.warn("careful"); print("hello"); np.log(0)
            return 2 * x
        """,
        "def answer(x: NeverImported) -> Unknown: return 2 * x",
        "def answer(x): return 2 * x * (__name__ != '__main__')",
    ],
    ids=["pickle", "getsource", "warnings", "annotations", "name"],
)
@pytest.mark.filterwarnings("error")
def test_ordinary_python_works(code):
    assert result(code) == 42


def test_a_name_added_to_builtins_is_seen(monkeypatch):
    monkeypatch.setattr(builtins, "K", 0, raising=False)
    assert result(f"import builtins\nbuiltins.K = 2{USES_K}") == 42


@pytest.mark.parametrize(
    ("opened", "data"),
    [("'k.txt'", "a/b/k.txt"), ("'data/k.txt'", "a/data/k.txt"), ("__file__[:-5] + 'k.txt'", "a/b/k.txt")],
)
def test_data_files_are_found_from_a_nested_answer(tmp_path, monkeypatch, opened, data):
    files = {"a/b/hw.py": f"def answer(x): return x * int(open({opened}).read())", data: "2"}
    monkeypatch.chdir(write(tmp_path, files))
    assert result(files) == 42
