"""A worker loads one answer, and calls its functions when the grader says so."""

from functools import partial

from noisepac.oracles.events import watcher
from noisepac_grader.loading import load
from noisepac_grader.sandbox.channel import Channel
from noisepac_grader.worker.coins import replace_entropy, seed_coins
from noisepac_grader.worker.library import withhold_learners
from noisepac_grader.worker.link import Link
from noisepac_grader.worker.messages import Begin, Call, Load, Ready, from_grader


def serve(channel: Channel) -> None:
    order = from_grader(channel.receive())
    assert isinstance(order, Load)
    link = Link(channel, order.program)
    withhold_learners(partial(link.halt, "library"))
    replace_entropy()
    seed_coins(0)
    link.loaded = load(order.program, order.functions)
    with link.lock:
        link.send_notes()
        link.send(Ready(link.loaded.missing))
        while True:
            try:
                order = from_grader(channel.receive())
            except EOFError:
                return
            if isinstance(order, Begin):
                seed_coins(order.seed)
                link.begin(order.watched)
                watcher.set(link.show if order.watched else None)
            elif isinstance(order, Call):
                link.answer(order)
