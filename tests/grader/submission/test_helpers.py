import sys

import pytest
from tests.grader.submission.handing_in import GOOD, loaded, notebook, program, result, submit

USES_K = "\ndef answer(x): return K * x\n"
STATEFUL = "T = [0]\ndef get(): return T[0]\ndef setup(): T[0] = 2\ndef slow(): input()\n"


@pytest.mark.parametrize(
    "name", ["utils-1.py", "utils (2).py", "utils copy.py", "Copy of utils.py", "Utils.py"]
)
def test_a_renamed_helper_is_found_and_that_is_said(name):
    files = {"hw.py": f"from utils import K{USES_K}", name: "K = 2"}
    assert result(files) == 42
    assert submit(files).notes == [f"Took {name} for `import utils`."]


def test_a_choice_between_copies_is_said():
    files = {"hw.py": f"from utils import K{USES_K}", "utils-9.py": "K = 0", "utils-10.py": "K = 2"}
    assert result(files) == 42
    assert submit(files).notes == ["Took utils-10.py for `import utils`, not utils-9.py."]


@pytest.mark.parametrize(
    ("imports", "helpers"),
    [
        ("import utils\nK = utils.K", {"utils.py": "K = 2", "old/utils.py": "K = 0"}),
        ("import utils as u\nK = getattr(u, 'k'.upper())", {"utils.py": "K = 2"}),
        ("from utils import *", {"utils.py": "from base import *", "base.py": "K = 2"}),
        ("K = 2\nfrom utils import *", {"utils.py": "__all__ = ['J']\nJ = K = 0"}),
        ("from utils import *\nK = floor(2.5)", {"utils.py": "from math import *"}),
        ("from utils import K", {"utils.py": "input()\nx = (\nK = 2\nwhile True: pass"}),
        (
            "import sys\nsys.path.append('lib')\nsys.path.pop()\nfrom utils import K",
            {"lib/utils.py": "K = 2"},
        ),
        ("import lib.deep.utils\nK = lib.deep.utils.K", {"lib/deep/utils.py": "K = 2"}),
        ("import lib.utils as u\nK = u.K", {"lib/utils.py": "K = 2"}),
        (
            "from lib import utils\nK = utils.K",
            {"lib/utils.py": "from . import base\nK = base.K", "lib/base.py": "K = 2"},
        ),
        (
            "from lib import K",
            {"lib/__init__.py": "from .a.b import K", "lib/a/b.py": "from ..c import K", "lib/c.py": "K = 2"},
        ),
        ("import lib\nK = lib.a.K", {"lib/__init__.py": "from .a import J", "lib/a.py": "J = K = 2"}),
        ("from .utils import K", {"utils.py": "K = 2"}),
        (
            "from a import get\nK = get()",
            {"a.py": "import b\nJ = 2\ndef get(): return b.get()", "b.py": "import a\ndef get(): return a.J"},
        ),
        ("def get():\n    from utils import K\n    return K\nK = get()", {"utils.py": "K = 2"}),
        ("import importlib\nK = importlib.import_module('utils').K", {"utils.py": "K = 2"}),
        ("import importlib, utils\nutils = importlib.reload(utils)\nK = utils.K", {"utils.py": "K = 2"}),
        ("import import_ipynb\nfrom utils import K", {"utils.ipynb": notebook("K = 2")}),
        ("import utils\nutils.setup()\nK = utils.get()", {"utils.py": STATEFUL}),
        ("from utils import get, setup\nsetup()\nK = get()", {"utils.py": STATEFUL}),
        ("from utils import *\nsetup()\nK = get()", {"utils.py": STATEFUL}),
        ("from utils import get, T\nT[0] = 2\nK = get()", {"utils.py": STATEFUL}),
        (
            "from utils import get\nimport patch\nK = get()",
            {"utils.py": STATEFUL, "patch.py": "import utils\nutils.T[0] = 2"},
        ),
        (
            "from utils import get\nimport patch\nK = get()",
            {"utils.py": STATEFUL, "patch.py": "import utils\nutils.setup()"},
        ),
    ],
)
def test_helpers_are_imported_as_python_would(imports, helpers):
    found = loaded({"hw.py": imports + USES_K, **helpers})
    assert (found.notes, found.functions["answer"](21)) == ([], 42)


def test_a_helper_is_sliced_too():
    files = {
        "hw.py": f"from utils import get, slow\nslow()\nK = get(){USES_K}",
        "utils.py": STATEFUL + "slow()",
    }
    assert "slow" not in program(files).code()


@pytest.mark.parametrize("name", ["numpy", "random", "noisepac", "colorsys"])
def test_a_stray_file_never_shadows_a_library(name):
    files = {
        "hw.py": f"import {name} as library\ndef answer(x): return library",
        f"{name}.py": "raise SystemExit",
    }
    assert result(files) is sys.modules[name]
    assert submit(files).notes == [f"`import {name}` means the library of that name, not {name}.py."]


def test_a_file_named_like_a_library_can_still_hold_the_answer():
    assert result({"random.py": GOOD}) == 42


def test_a_folder_of_scripts_does_not_hide_a_library():
    assert (
        result({"hw.py": "from numpy import add\nanswer = lambda x: add(x, x)", "numpy/notes.py": ""}) == 42
    )
