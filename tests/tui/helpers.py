"""Running scenes and apps in tests. Everything waits on state."""

import asyncio
import functools
import math
import time
from contextlib import asynccontextmanager

from noisepac_tui.app import NoisepacApp
from noisepac_tui.catalogue import ENTRIES
from noisepac_tui.cli import first_screens
from noisepac_tui.recording.run import Run
from noisepac_tui.recording.scene import View

PATIENCE = 60


def make(name, **options):
    return ENTRIES[name].load().from_options({key: str(value) for key, value in options.items()})


def finish(scene):
    run = Run(scene)
    run.want(math.inf)
    assert run.wait(PATIENCE)
    return scene


def finished(name, **options):
    return finish(make(name, **options))


def view(scene, number, revealed=True):
    return View(scene.trace[number % len(scene.trace)], revealed)


def text(lines):
    return "\n".join("".join(span.text for span in row).rstrip() for row in lines)


def everything(scene, at, width=78, height=10):
    """All that a scene shows for one step."""
    lines = [*scene.picture(at, width, height), scene.headline(at), *scene.facts(at, width)]
    return "\n".join([scene.setup(at.revealed), text(lines), scene.sentence(at), scene.details(at)])


def in_event_loop(test):
    @functools.wraps(test)
    def run(*arguments, **keywords):
        asyncio.run(test(*arguments, **keywords))

    return run


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def screen(self):
        return self.app.screen

    @property
    def sees(self):
        return "\n".join(strip.text.rstrip() for strip in self.screen._compositor.render_strips())

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, self.sees
            await self.pilot.pause(0.02)

    async def settle(self):
        await self.pilot.pause()
        if hasattr(self.screen, "player"):
            await self.until(lambda: self.screen.settled)

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def type(self, words):
        self.screen.focused.value = words
        await self.pilot.pause()

    async def click(self, words):
        y, row = next((y, row) for y, row in enumerate(self.sees.split("\n")) if words in row)
        await self.pilot.click(offset=(row.index(words), y))
        await self.settle()


@asynccontextmanager
async def using(what=None, size=(80, 24), only=None, replay=None, wait=True, **options):
    app = NoisepacApp(first_screens(what and str(what), options, only=only, replay=replay))
    async with app.run_test(size=size) as pilot:
        user = User(pilot)
        await (user.settle() if wait else pilot.pause())
        yield user
