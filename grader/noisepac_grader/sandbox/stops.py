"""Why a worker stopped: through the student's code, or through no fault of theirs."""

import signal

_WINDOWS_CRASHES = (0xC0000005, 0xC00000FD)  # An access violation and a stack overflow.


class Stopped(Exception):
    """The student's code ended its worker. The message is a sentence for the student."""


class TimedOut(Stopped):
    """The worker computed or slept for longer than it was allowed."""


class Died(Stopped):
    """The worker's process is gone."""


class BadFrame(Stopped):
    """The worker announced a message past the size limit."""


class SandboxFault(Exception):
    """The machine or the grader failed, so the student must not lose marks."""


def blame_exit(status: int) -> Died | SandboxFault:
    """Explain an exit status, which is negative for a signal, as in `subprocess`."""
    if status in _WINDOWS_CRASHES:
        status = -signal.SIGSEGV
    if status >= 0:
        return Died(f"Your code ended the process with exit status {status}, as os._exit() does.")
    name = next((known.name for known in signal.Signals if known == -status), f"signal {-status}")
    if name == "SIGKILL":  # A confined worker cannot send this one to itself.
        return SandboxFault("The worker was killed from outside, perhaps because memory ran out.")
    if name == "SIGSEGV":
        return Died(
            "Your code crashed Python with a segmentation fault (SIGSEGV). "
            "Endless recursion under a raised recursion limit is the usual cause."
        )
    return Died(f"Your code's process was ended by {name}.")
