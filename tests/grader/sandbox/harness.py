"""A worker that runs whatever code a test sends it, and ways to change the template it is forked from."""

import ast
import os
import sys
import textwrap
import time
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import psutil
import pytest

from noisepac_grader.sandbox import Sandbox, launcher

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")
IS_ROOT = sys.platform == "linux" and os.geteuid() == 0
root_only = pytest.mark.skipif(not IS_ROOT, reason="needs root")

ENTRY = """
import errno, os, sys, time
from noisepac_grader.sandbox.refusals import explain_refusal

def serve(channel):
    scope = dict(channel=channel, errno=errno, os=os, sys=sys, time=time)
    while True:
        code = channel.receive()
        try:
            exec(code, scope)
            reply = ("done", scope.pop("result", None))
        except Exception as error:
            reply = (type(error).__name__, f"{error} {explain_refusal(error)}")
        channel.send(repr(reply).encode())
"""

# A prelude runs in the template, at the top of the entry module. Users have no such hook.
DENY = """
import errno
from noisepac_grader.sandbox.linux import libc, policy, seccomp
libc.prctl(libc.PR_SET_NO_NEW_PRIVS, 1)
rule = policy.Rule(policy.FAIL_WITH | errno.ENOSYS, {call!r}, {conditions!r})
seccomp.Filter([rule], default=policy.ALLOW).install(listen=False)
"""
NO_LANDLOCK = DENY.format(call="landlock_create_ruleset", conditions=())
NO_CHROOT = DENY.format(call="chroot", conditions=())
NO_LISTENER = DENY.format(call="seccomp", conditions=((1, 8, 8),))


def write_entry(folder, prelude=""):
    name = f"entry_{os.urandom(4).hex()}"
    Path(folder, f"{name}.py").write_text(prelude + ENTRY)
    return f"{name}:serve"


@contextmanager
def open_sandbox(folder, prelude="", *, required=True, plain=False):
    entry = write_entry(folder, prelude)
    with mock.patch.object(sys, "path", [*sys.path, str(folder)]):
        with mock.patch.object(launcher, "_can_fork_template", lambda: not plain and sys.platform == "linux"):
            sandbox = Sandbox(required=required and not plain, entry=entry)
        with sandbox:
            yield sandbox


def begin(process, code):
    process.send(textwrap.dedent(code).encode())


def attempt(process, code):
    """("done", the code's `result`), or the name of its exception and the explained message."""
    begin(process, code)
    return ast.literal_eval(process.receive().decode())


def run(process, code):
    outcome, value = attempt(process, code)
    assert outcome == "done", f"{outcome}: {value}\n{process.output()}"
    return value


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
