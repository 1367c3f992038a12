"""Runs a submission's code in processes that can harm nothing. See docs/confinement.md."""

from noisepac_grader.sandbox.channel import Channel
from noisepac_grader.sandbox.launcher import Sandbox
from noisepac_grader.sandbox.limits import MAX_FRAME
from noisepac_grader.sandbox.process import Process
from noisepac_grader.sandbox.stops import BadFrame, Died, SandboxFault, Stopped, TimedOut

__all__ = [
    "MAX_FRAME",
    "BadFrame",
    "Channel",
    "Died",
    "Process",
    "Sandbox",
    "SandboxFault",
    "Stopped",
    "TimedOut",
]
