"""The system calls that a worker may make. Every other one fails with EPERM."""

import errno
import fcntl
import os
import resource
import signal
import socket
from collections.abc import Iterator
from typing import NamedTuple

ALLOW = 0x7FFF0000
ASK_TEMPLATE = 0x7FC00000
FAIL_WITH = 0x00050000

# Stands for the worker's pid, which is filled in after the fork. No real pid is this large.
OWN_PID = 0x5EEDC0DE
# The one descriptor on which others can be sent. It lies past the worker's limit, so once closed it is gone.
HANDOVER = 63
OPEN_FLAGS = {"open": 1, "openat": 2}  # Which argument holds them.
REMOVALS = ("unlink", "unlinkat", "rmdir")

_INT = 0xFFFFFFFF
_ALL = 0xFFFFFFFFFFFFFFFF
_CLONE_THREAD = 0x00010000
_CLONE_NAMESPACES = 0x7E020000
# TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX and FIOCLEX.
_IOCTLS = (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)
_FCNTLS = (fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL)

_HARMLESS = """
    read write readv writev pread64 pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2 ftruncate
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir fchdir recvfrom getsockname getpeername getsockopt
    brk mmap munmap mprotect futex set_robust_list rseq exit exit_group restart_syscall
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack
    setitimer getitimer alarm pause nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    getpid getppid gettid getuid geteuid getgid getegid getrlimit getrusage times getrandom uname sysinfo
    sched_yield sched_getaffinity getcpu
"""


class Rule(NamedTuple):
    """`action` applies when, for each (index, mask, value), that argument & mask == value."""

    action: int
    call: str
    conditions: tuple[tuple[int, int, int], ...] = ()


def rules(counted: int) -> Iterator[Rule]:
    """`counted` is the action for the calls that use up disk space or threads."""
    for name in _HARMLESS.split():
        yield Rule(ALLOW, name)
    for name in (
        "clone3",
        "openat2",
    ):  # Their flags are out of a filter's sight; libc then uses the old call.
        yield Rule(FAIL_WITH | errno.ENOSYS, name)
    for name in ("fsync", "fdatasync"):  # Succeed without keeping the disk busy.
        yield Rule(FAIL_WITH | 0, name)
    yield from (Rule(ALLOW, "ioctl", ((1, _INT, request),)) for request in _IOCTLS)
    yield from (Rule(ALLOW, "fcntl", ((1, _INT, command),)) for command in _FCNTLS)
    yield Rule(ALLOW, "madvise", ((2, _INT & ~0xF, 0),))
    yield Rule(ALLOW, "mremap", ((3, _INT & ~1, 0),))
    yield Rule(ALLOW, "prlimit64", ((0, _INT, 0), (2, _ALL, 0)))
    yield Rule(ALLOW, "prlimit64", ((0, _INT, 0), (1, _INT, resource.RLIMIT_STACK)))
    # asyncio wakes itself through such a pair, which can reach nothing else.
    yield Rule(ALLOW, "socketpair", ((0, _INT, socket.AF_UNIX), (1, 0xF, socket.SOCK_STREAM)))
    yield Rule(ALLOW, "sendto", ((3, socket.MSG_OOB, 0),))
    yield Rule(ALLOW, "sendmsg", ((0, _INT, HANDOVER),))
    yield Rule(counted, "clone", ((0, _CLONE_THREAD | _CLONE_NAMESPACES, _CLONE_THREAD),))
    yield from _signal_rules()
    yield from _file_rules(counted)


def _signal_rules() -> Iterator[Rule]:
    """Only to itself, and never SIGKILL, which must always mean that someone else ended the worker."""
    for name, index in (("kill", 1), ("tgkill", 2)):
        for bit in (1, 2, 4, 8, 16):
            yield Rule(ALLOW, name, ((0, _INT, OWN_PID), (index, bit, bit & ~signal.SIGKILL)))


def _file_rules(counted: int) -> Iterator[Rule]:
    for name, flags in OPEN_FLAGS.items():
        yield Rule(ALLOW, name, ((flags, os.O_ACCMODE | os.O_CREAT | os.O_TRUNC, os.O_RDONLY),))
        yield Rule(counted, name, ((flags, os.O_ACCMODE, os.O_WRONLY),))
        yield Rule(counted, name, ((flags, os.O_ACCMODE, os.O_RDWR),))
    for name, mode in (("mkdir", 1), ("mkdirat", 2)):  # Only folders that we can empty afterwards.
        yield Rule(counted, name, ((mode, 0o700, 0o700),))
    for name in ("rename", "renameat", *REMOVALS):
        yield Rule(counted, name)
    yield Rule(counted, "renameat2", ((4, _INT, 0),))
