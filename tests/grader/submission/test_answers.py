import msgspec
import pytest
from tests.grader.submission.handing_in import (
    GOOD,
    STARTER,
    WRONG,
    loaded,
    notebook,
    program,
    programs,
    result,
    submit,
)

from noisepac_grader.errors import Unreadable
from noisepac_grader.loading import load
from noisepac_grader.loading.program import Program
from noisepac_grader.submission import Missing
from noisepac_grader.submission.analysis import definitions

USES_K = "def answer(x): return K * x\n"


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": STARTER, "b.py": GOOD, "c.ipynb": notebook(STARTER)},
        {"hw.py": GOOD + STARTER},
        {"hw.py": STARTER + GOOD},
        {"hw.py": f"{GOOD}def answer(x): pass"},
        {"hw.py": f"from work import answer\n{STARTER}", "work.py": GOOD},
        {"hw.py": f"{GOOD}from starter import *\nfrom starter import answer", "starter.py": STARTER},
        {"hw.py": f"{GOOD}from math import sqrt as answer"},
        {"hw.py": f"{GOOD}answer = answer(1)"},
        {"hw.py": f"{GOOD}def answer(x) return 0"},
        {"a.py": GOOD, "b.ipynb": notebook("x = 1", 'def answer( x ):\n  "Doc."\n  return (2*x)  # twice')},
        {
            "hw.py": GOOD,
            "test_hw.py": "from hw import *\nassert answer(1) == 2",
            "run.py": "from hw import answer",
        },
        {"hw.py": GOOD, "conftest.py": "raise SystemExit", "sitecustomize.py": "import os; os.abort()"},
    ],
)
def test_one_real_answer_is_found_among_the_rest(files):
    assert result(files) == 42


def test_the_last_definition_wins_and_that_is_said():
    found = loaded({"hw.ipynb": notebook(WRONG, GOOD)})
    assert found.functions["answer"](21) == 42
    assert found.notes == ["answer is defined more than once; the last counts (hw.ipynb, cell 2, line 1)."]


def test_a_broken_redefinition_leaves_the_earlier_one_and_that_is_said():
    (note,) = loaded({"hw.py": f"{GOOD}def answer(x) return 0"}).notes
    assert note.startswith("The answer at hw.py, line 1 counts, not the later one: hw.py, line 3 has")


@pytest.mark.parametrize(
    "code",
    [
        "def floor(x): return 7\ntry: from math import floor, ceil\nexcept ImportError: pass",
        "from math import *\nfrom starter import *\nfrom work import *\nfrom math import *",
    ],
)
def test_an_import_never_stands_in_for_the_students_work(code):
    files = {"hw.py": code, "starter.py": "def floor(x): ...", "work.py": "def floor(x): return 7"}
    for found in programs(files, ["floor"]):
        assert load(found, ["floor"]).functions["floor"](0.5) == 7


def test_an_untouched_skeleton_is_a_starter_too():
    skeleton = "def answer(x):\n    total = 0\n    return total\n"
    (found,) = submit({"a.py": skeleton, "b.py": GOOD}).programs(["answer"], skeleton)
    assert found.origin == "b.py"


def test_another_exercises_starter_does_not_replace_its_answer():
    assert (
        result(
            "def other(): return 2\ndef other(): raise NotImplementedError\nanswer = lambda x: x * other()"
        )
        == 42
    )


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": GOOD, "b.py": WRONG},
        {"a.py": f"K = 2\n{USES_K}", "b.py": f"K = 2.0\n{USES_K}"},
        {"a/hw.py": f"from k import K\n{USES_K}", "a/k.py": "K = 2"}
        | {"b/hw.py": f"from k import K\n{USES_K}", "b/k.py": "K = 3"},
        {"a.py": f"K = 2\n{USES_K}", "b.py": "import a\na.K = 3\nfrom a import answer"},
        {"a/hw.py": f"K = int(open('k').read())\n{USES_K}", "a/k": "2"}
        | {"b/hw.py": f"K = int(open('k').read())\n{USES_K}", "b/k": "3"},
    ],
)
def test_different_answers_are_all_returned(files):
    assert len(programs(files)) == 2


def test_the_search_for_versions_ends():
    assert len(programs({f"v{number}.py": f"def answer(x): return {number}" for number in range(30)})) == 16


def test_a_tangle_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(definitions, "MAX_WORK", 10)
    with pytest.raises(Unreadable, match="too many ways"):
        programs(f"{GOOD}x = 1\n" * 10)


def test_two_functions_may_live_in_two_files_with_their_own_globals():
    files = {"a.py": f"K = 2\n{USES_K}def second(): ...", "b.py": f"K = 3\n{STARTER}def second(): return K"}
    found = program(files, ["answer", "second"])
    functions = load(found, ["answer", "second"]).functions
    assert (found.origin, functions["answer"](21), functions["second"]()) == ("a.py and b.py", 42, 3)


def test_a_files_two_functions_stay_together():
    files = {"a.py": f"{GOOD}def second(): return 1", "b.py": f"{WRONG}def second(): return 2"}
    assert [each.origin for each in programs(files, ["answer", "second"])] == ["a.py", "b.py"]


def test_one_function_is_graded_while_the_other_is_missing():
    found = load(program(f"{GOOD}def second(:\n    pass", ["answer", "second"]), ["answer", "second"])
    assert list(found.functions) == ["answer"]
    assert "hw.py, line 3 has a syntax error" in found.missing["second"]


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("x = 1", "answer is not defined"),
        (STARTER, r"untouched starter \(hw.ipynb, cell 2, line 1\)"),
        (f"{STARTER}def answer(x):\n    y = 1\n    return y +", "cell 2, line 6 has a syntax error"),
        ("def answer(x):\n    y = 1\n  return y", "line 3 has a syntax error: unindent"),
        ("def anwser(x): return x", "There is a anwser .*must match exactly"),
        (f"{STARTER}def Answer(x): return x", "untouched.*There is a Answer"),
        ("class Work:\n    def answer(self, x): return x", "indented inside"),
        ("from noisepac import answer", "only imported"),
        ("answer = None", "only bound"),
        (f"%%timeit\n{GOOD}", "cell 2.*%%timeit"),
    ],
)
def test_a_missing_function_is_explained(cell, message):
    with pytest.raises(Missing, match=message):
        programs({"hw.ipynb": notebook("", cell)})


def test_a_program_survives_the_channel():
    found = program({"hw.py": f"from k import K\n{USES_K}", "k.py": "K = 2"})
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(found), type=Program) == found
