"""Turns the errors by which the sandbox says no into advice."""

import errno
import os

from noisepac_grader.sandbox.limits import FILE_BYTES, MB, OPEN_FILES, THREADS, WRITTEN_BYTES, WRITTEN_FILES

_FILES = (
    "While it is graded, your code can use only the files in its own folder: "
    "submit the data it needs, and open it by a relative path."
)
_ACTIONS = (
    "While it is graded, your code cannot use the network, start or signal other processes "
    "(subprocess, multiprocessing), make links, or change a file's permissions or times. Remove that call."
)
_BY_ERRNO: dict[int | None, str] = {
    errno.EACCES: _FILES,
    errno.EXDEV: "While it is graded, your code can move a file to another folder only with shutil.move().",
    errno.EPERM: _ACTIONS,
    errno.EFBIG: f"A file that your code writes can hold at most {FILE_BYTES // MB} MB. Write less.",
    errno.EDQUOT: (
        f"Your code can write at most {WRITTEN_FILES} files and {WRITTEN_BYTES // MB} MB in all. "
        "Write less, or delete files that it has finished with."
    ),
    errno.EMFILE: f"Your code can have at most {OPEN_FILES} files open. Close each one after use.",
}
_MEMORY = "Your code ran out of the memory it is allowed. Look for an array or list that is far too large."
_LONGEST_CHAIN = 10


def explain_refusal(error: BaseException) -> str:
    """A sentence that the student can act on, or "" if the error is not one of the sandbox's."""
    cause: BaseException | None = error
    for _ in range(_LONGEST_CHAIN):  # Libraries wrap these errors in their own, as urllib does.
        if cause is None:
            break
        if advice := _advice(cause):
            return advice
        cause = cause.__cause__ or cause.__context__
    return ""


def _advice(error: BaseException) -> str:
    if isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno == errno.ENOMEM):
        return _MEMORY
    if type(error).__name__ == "gaierror":  # A failed name lookup; importing socket to say so is slow.
        return _ACTIONS
    if isinstance(error, OSError) and isinstance(error.errno, int):
        if error.errno == errno.EACCES and error.filename is None:  # The locks of multiprocessing.
            return _ACTIONS
        if error.errno == errno.ENOENT and isinstance(error.filename, str) and os.path.isabs(error.filename):
            return _FILES
        return _BY_ERRNO.get(error.errno, "")
    if type(error) is RuntimeError and error.args == ("can't start new thread",):
        return f"Your code can run at most {THREADS} threads, and each takes some of its memory. Use fewer."
    return ""
