"""The first and last steps of a worker, confined or not."""

import gc
import os
import site
import sys
from collections.abc import Callable
from importlib import import_module
from typing import NoReturn

from noisepac_grader.sandbox.channel import Channel

Serve = Callable[[Channel], object]


def load(entry: str) -> Serve:
    import_module("noisepac")  # Now, while the folder that holds it is still on the path.
    module, _, function = entry.partition(":")
    serve: Serve = getattr(import_module(module), function)
    site.setquit()  # Python started without `site`, and students do call exit().
    sys.dont_write_bytecode = True
    return serve


def run(serve: Serve, channel: Channel) -> NoReturn:
    """Serve the grader from the working directory, then exit without waiting for students' threads."""
    status = 1
    try:
        os.environ["TMPDIR"] = os.environ["HOME"] = os.getcwd()
        gc.enable()
        serve(channel)
        status = 0
    except SystemExit as request:
        status = request.code & 0xFF if isinstance(request.code, int) else int(request.code is not None)
    except BaseException as error:
        sys.__excepthook__(type(error), error, error.__traceback__)
    finally:
        os._exit(status)
