"""A worker loads one answer, and calls its functions when the grader says so."""

import random
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import numpy.random.bit_generator

import noisepac.algorithms
from noisepac.oracles.events import watcher
from noisepac_grader.loading import load
from noisepac_grader.sandbox.channel import Channel
from noisepac_grader.worker.link import Link
from noisepac_grader.worker.messages import Begin, Call, Load, Ready, from_grader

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


def serve(channel: Channel) -> None:
    order = from_grader(channel.receive())
    assert isinstance(order, Load)
    link = Link(channel, order.program)
    _withhold_learners(link)
    _seed(0)
    link.loaded = load(order.program, order.functions)
    link.send(Ready(link.loaded.missing, link.loaded.notes))
    while True:
        try:
            order = from_grader(channel.receive())
        except EOFError:
            return
        if isinstance(order, Begin):
            _seed(order.seed)
            link.begin(order.watched)
            watcher.set(link.show if order.watched else None)
        elif isinstance(order, Call):
            link.answer(order)


def _seed(seed: int) -> None:
    """Equal code gets equal marks, also when it flips coins or makes a generator without a seed."""
    random.seed(seed)
    np.random.seed(seed % 2**32)
    vars(numpy.random.bit_generator)["randbits"] = random.Random(seed + 1).getrandbits


def _withhold_learners(link: Link) -> None:
    def refusing(name: str) -> Callable[..., Any]:
        return lambda *arguments, **keywords: link.halt("library", name)

    for module_name, module in list(sys.modules.items()):
        if module_name.startswith(noisepac.algorithms.__name__):
            vars(module).update({name: refusing(name) for name in _LEARNERS if name in vars(module)})
