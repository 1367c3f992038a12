"""Keeps the library's own learners from being handed in as an answer."""

import sys
from collections.abc import Callable
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NoReturn

import noisepac.algorithms

# The warm-ups ask for these. The sample bounds stay available.
_LEARNERS = (
    "ConjunctionLearner",
    "best_conjunction",
    "conjunction_to_cover",
    "estimate_query",
    "graph_to_sample",
    "learn_conjunction",
    "learn_erm",
    "noisy_statistics",
    "run_with_guess",
    "simulate_sq",
)


def withhold_learners(refuse: Callable[[str], NoReturn]) -> None:
    def refusing(name: str) -> Callable[..., Any]:
        return lambda *arguments, **keywords: refuse(name)

    contents = {}
    for module_name, module in list(sys.modules.items()):
        if module_name.startswith(noisepac.algorithms.__name__):
            vars(module).update({name: refusing(name) for name in _LEARNERS if name in vars(module)})
            contents[module_name] = dict(vars(module))
    sys.meta_path.insert(0, _SameAgain(contents))


class _SameAgain(Loader):
    """Answers a reload or a fresh import with what the module holds now, not with its source."""

    def __init__(self, contents: dict[str, dict[str, Any]]) -> None:
        self._contents = contents

    def find_spec(self, fullname: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(fullname, self) if fullname in self._contents else None

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(self._contents[module.__name__])
