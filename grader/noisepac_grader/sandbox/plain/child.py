"""The start of an unconfined worker."""

import os
import threading
from contextlib import suppress
from typing import NoReturn

import psutil

from noisepac_grader.sandbox.channel import Channel
from noisepac_grader.sandbox.entry import Serve, run

READY = b"ready"


def main(serve: Serve, workspace: str, grader: int) -> NoReturn:
    # The channel arrives as standard input and output, which are all that Windows passes on.
    channel = Channel(os.dup(0), os.dup(1))
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    os.chdir(workspace)
    threading.Thread(target=_die_with, args=[grader], daemon=True).start()
    channel.send(READY)
    channel.receive()  # The grader has taken its first readings.
    run(serve, channel)


def _die_with(grader: int) -> None:
    with suppress(psutil.NoSuchProcess):
        psutil.Process(grader).wait()
    os._exit(1)
