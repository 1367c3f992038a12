"""The slice is held against the plain meaning of each file: running all of it."""

# ruff: noqa: E501

import sys
from textwrap import dedent

import pytest
from tests.grader.submission.handing_in import notebook, program, result

READS_TABLE = "def answer(x): return T[0] * x\n"
READS_K = "def answer(x): return K * x\n"

# Each leaves T[0] == 2.
TABLE_CHANGES = [
    "T[0] = 2",
    "T[0] += 2",
    "T.insert(0, 2)",
    "T *= 0; T += [2]",
    "T = [1, 2]; del T[0]",
    "U = T; U[0] = 2",
    "U = T; U *= 0; U += [2]",
    "U = T; V = {'u': U}; V['u'].insert(0, 2)",
    "V = []; V.append(T); V[0][0] = 2",
    "U = [0]; T = U; U[0] = 2",
    "put = T.insert; put(0, 2)",
    "for row in [T] + []: row[0] = 2",
    "for x in range(3): T[0] = x",
    "[T.insert(0, x) for x in range(3)]",
    "list(map(T.insert, [0], [2]))",
    "def fill(t): t[0] = 2\nfill(T)",
    "def fill(t): t[0] = 2\nfill(T); answer(1)",
    "def fill(t): t[0] = 2\nif True:\n    fill(T)\n    answer(1)",
    "def fill(): T[0] = 2\ndef setup(): fill()\nignored = setup()",
    "def fill():\n    t = T\n    t[0] = 2\nfill()",
    "def fill(t=T): t[0] = 2\nfill()",
    "def table(): return T\ntable()[0] = 2",
    "def table(): return T\nt = table()\nt.insert(0, 2)",
    "def main():\n    T[0] = 2\n    answer(1)\nmain()",
    "def register(f): T[0] = f()\n@register\ndef two(): return 2",
    "class Base:\n    def __init_subclass__(cls): T[0] = 2\nclass Child(Base): pass",
    "class Body:\n    T[0] = 2",
    "class Filler:\n    def __init__(self, t): self.t = t\n    def go(self): self.t[0] = 2\nf = Filler(T)\nf.go()",
    "import operator\noperator.setitem(T, 0, 2)",
    "import operator\nnothing = operator.setitem(T, 0, 2)",
    "import heapq\nT = [2, 1]; T.sort(); least = heapq.heappop(T)",
    "import numpy as np\nT = np.zeros(1); y = np.add(T, 2, out=T)",
    "import numpy as np\nT = np.zeros(1); view = np.asarray(T); view += 2",
    "import contextlib\nwith contextlib.nullcontext(T) as t: t[0] = 2",
    "(lambda: T.insert(0, 2))()",
    "steps = [lambda: T.insert(0, 2)]\nfor step in steps: step()",
    "print(T.insert(0, 2))",
    "exec('T[0] = 2')",
    "eval('T.insert(0, 2)')",
    "U = T.copy(); U[0] = 2; T = U",
]
# Each leaves K == 2.
BINDINGS = [
    "K = 1\nK += 1",
    "K: int = 2\nK: int",
    "J, (K, *rest) = 1, (2, 3)",
    "K = 1\nif K: K = 2",
    "K = 2\nif not K: K = 3",
    "K = 2\nfor K in []: pass",
    "try: import absent_library as K\nexcept ImportError: K = 2",
    "[K := x for x in range(3)]",
    "match [2]:\n    case [K]: pass",
    "def setup():\n    global K\n    K = 2\nK = 0\nsetup()",
    "def setup(_):\n    global K\n    K = 2\nlist(map(setup, [0]))",
    "def setup():\n    global K\n    K = 2\nalias = setup\nalias()",
    "def setup():\n    global K\n    K = 2\nsteps = []\nsteps.append(setup)\nfor step in steps: step()",
    "def setup():\n    global K\n    K = 2\nclass Go:\n    def __init__(self): setup()\nGo()",
    "if True:\n    def setup():\n        global K\n        K = 2\n    setup()",
    "def setup():\n    global J\n    J = 2\nsetup()\nK = J",
    "n = 2\ndef get(): return n\nK = get()\nn = 3",
    "def get(): return 2\ndef outer(): return get()\nK = outer()\ndef get(): return 3",
    "n = 2\nclass C:\n    n = n\nK = C.n",
    "x = [2]\nK = [x for x in x][0]",
    "globals()['K'] = 2",
    "globals().update(K=2)",
    "names = vars()\nnames['K'] = 2",
    "J = 2\nexec('K = J')",
    "J = 2\nK = globals()['J']",
    "J = 2\nK = eval('J')",
    "def setup(): globals()['K'] = 2\nsetup()",
    "import sys\nsetattr(sys.modules[__name__], 'K', 2)",
    "from math import *\nK = floor(e)",
    "pow = None\nfrom math import *\nK = pow(2, 1)",
    "count = iter(range(9))\nnext(count); next(count)\nK = next(count)",
    "import random\nrandom.seed(5)\nK = 2 * (random.random() == random.Random(5).random())",
    "import random\nrng = random.Random()\nrng.seed(5)\nK = 2 * (rng.random() == random.Random(5).random())",
    "import json\nwith open('k.json', 'w') as f: json.dump(2, f)\nK = json.load(open('k.json'))",
    "class C: k = 0\nC.k = 2\nK = C.k",
    "class C: k = 0\nD = C\nD.k = 2\nK = C.k",
    "class C: k = 0\ndef patch(c): setattr(c, 'k', 2)\npatch(C)\nK = C.k",
    "class C: k = 0\ndef patch():\n    for c in [C]: c.k = 2\npatch()\nK = C.k",
    "class C:\n    k = 0\n    @classmethod\n    def set(cls): cls.k = 2\nC.set()\nK = C.k",
    "class C:\n    k = 0\n    def __init__(self): type(self).k += 1\nC(); C()\nK = C.k",
    "class C:\n    k = 0\n    def set(self): self.k = 2\nc = C()\nc.set()\nK = c.k",
    "class C: pass\nclass A(C): pass\nclass B(C): pass\nK = len(C.__subclasses__())",
    "def note(seen=[]):\n    seen.append(1)\n    return len(seen)\nnote()\nK = note()",
    "def counter():\n    n = 0\n    def up():\n        nonlocal n\n        n += 1\n        return n\n    return up\n"
    "up = counter()\nup()\nK = up()",
    "import functools\n@functools.singledispatch\ndef f(x): return 0\n@f.register\ndef _(x: int): return 2\nK = f(1)",
]
ANSWERS = [
    "answer = lambda x: 2 * x",
    "from functools import partial\ndef times(k, x): return k * x\nanswer = partial(times, 2)",
    "def twice(f): return lambda x: 2 * f(x)\n@twice\ndef answer(x): return x",
    "def twice(f): return lambda x: 2 * f(x)\ndef answer(x): return x\nanswer = twice(answer)",
    "def answer(x): return answer.k * x\nanswer.k = 2",
    "def answer(x): return answer.k * x\nalias = answer\nalias.k = 2",
    "class A:\n    def set(self, k): self.k = k\n    def __call__(self, x): return self.k * x\nanswer = A()\nanswer.set(2)",
    "if True:\n    def answer(x): return 2 * x\nelse:\n    def answer(x): return 0",
    "def answer(x): return helper(x)\ndef helper(x): return K * x\nK = 2",
    "def answer(x): return globals()['hel' + 'per'](x)\ndef helper(x): return 2 * x",
    "def outer():\n    K = 0\n    def inner(x):\n        global K\n        return K * x\n    return inner\nanswer = outer()\nK = 2",
    "exec('def answer(x): return 2 * x')",
    "from __future__ import annotations\ndef answer(x):\n    def inner(y: Unknown): return 2 * y\n    return inner(x)",
]
PROGRAMS = (
    [f"T = [0]\n{READS_TABLE}{change}" for change in TABLE_CHANGES]
    + [READS_K + each for each in BINDINGS]
    + ANSWERS
)


@pytest.mark.parametrize("code", PROGRAMS)
def test_whatever_could_affect_the_answer_is_run(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    whole = type(sys)("whole")
    monkeypatch.setitem(sys.modules, "whole", whole)
    exec(code, vars(whole))
    assert whole.answer(21) == 42
    for leftover in tmp_path.iterdir():
        leftover.unlink()
    assert result({"hw.py": code}) == 42


@pytest.mark.parametrize(
    "setting",
    [
        "import sys\nsys.setrecursionlimit(10_000)",
        "from sys import setrecursionlimit as limit\nlimit(10_000)",
        "import sys\nsys.path.append('lib')",
        "import sys\nsys.path += ['lib']",
        "from sys import path\npath.insert(0, 'lib')",
        "def setup():\n    import sys\n    sys.setrecursionlimit(10_000)\nsetup()",
        "import decimal\ndecimal.getcontext().prec = 99",
        "from noisepac import Conjunction\nConjunction.size = len",
        "np.seterr(all='raise')",
        "np.float = float",
    ],
)
def test_settings_of_the_process_and_of_used_libraries_are_run(setting):
    code = f"import numpy as np\n{setting}\ndef answer(x): return np.sum(x)\n"
    assert program({"hw.py": code}).code() == code


NEEDED = """\
import numpy as np
from math import log
rng = np.random.default_rng(0)
C = 8 * log(2)
SIZES = {"small": 10}
CACHE = {}
n = 3
LITERALS = list(range(n))
class Box:
    def volume(self): return C
def size(epsilon):
    m = int(C / epsilon) + SIZES["small"]
    return m
def answer(x, epsilon=0.1):
    h = [z for z in LITERALS if rng.random() < x]
    CACHE[x] = h
    return h, size(epsilon), Box()
"""


@pytest.mark.parametrize(
    "scratch",
    [
        "1 / 0",
        "name = input()",
        "exit()",
        "import sys\nsys.exit()",
        "while True: pass",
        "x = input(); h = x; epsilon = 1; m = 2; z = 3",
        "for n in range(10**9): answer(n)",
        "h = answer(LITERALS)\nh.sort()\nprint(h)",
        "def experiment():\n    return [answer(rng.random(), C) for _ in LITERALS]\nresults = experiment()",
        "results = []\nfor z in LITERALS: results.append(answer(z))",
        "def other(): return rng.integers(9)\nwhile True: other()",
        "while True: size(0.1)",
        "for seed in range(10**9):\n    np.random.seed(seed)\n    answer(np.sort(np.append([1], 2)))",
        "def other(): return np.add(1, 2)\nwhile True: np.random.seed(other())",
        "b = Box()\nwhile True: b.volume()",
        "print(CACHE, len(LITERALS), SIZES.get('small'), np.mean(LITERALS))",
        "import matplotlib.pyplot as plt\nplt.rcParams['a'] = 1\nplt.plot(LITERALS)\nplt.show()",
        "import pandas as pd\npd.set_option('a', 1)\nframe = pd.DataFrame(SIZES)",
        "import warnings\nwarnings.simplefilter('error')",
        "import timeit\ntimeit.timeit('answer(1)', globals=globals())",
        "import unittest\nclass Test(unittest.TestCase):\n    def test(self): answer(1)\nunittest.main()",
        "if __name__ == '__main__':\n    answer(1)",
        "def check():\n    assert answer(1)\ncheck()",
    ],
)
@pytest.mark.parametrize("name", ["hw.py", "hw.ipynb"])
def test_scratch_work_is_not_run(name, scratch):
    content = notebook(NEEDED, scratch) if name == "hw.ipynb" else NEEDED + scratch
    assert program({name: content}).code() == NEEDED


def test_a_value_that_is_replaced_is_not_computed():
    code = """\
        for K in range(10**9): answer(K)
        K = 1
        T = answer(1)
        T = [abs(2 * K)]
        def answer(x): return T[0] * x
    """
    assert program(code).code() == "".join(
        dedent(code).splitlines(keepends=True)[index] for index in (1, 3, 4)
    )


def test_a_long_chain_of_helpers_is_followed():
    chain = "".join(f"def f{index}(): return f{index + 1}()\n" for index in range(1_500))
    assert program(f"{chain}def answer(x): return f0()\n").code().count("def ") == 1_501
