"""Compiles rules with libseccomp, once, and installs the program in each worker."""

import ctypes
import errno
import os
import struct
from collections.abc import Iterable

from noisepac_grader.sandbox.linux.libc import call
from noisepac_grader.sandbox.linux.policy import FAIL_WITH, OWN_PID, Rule

_MASKED_EQUAL = 7
_BAD_ARCHITECTURE, _OPTIMIZE, _AS_TREE = 2, 8, 2
_SET_MODE_FILTER = 1
_NEW_LISTENER = 8
_INSTRUCTION_BYTES = 8


class Filter:
    def __init__(self, rules: Iterable[Rule], default: int = FAIL_WITH | errno.EPERM) -> None:
        self._library = library = ctypes.CDLL("libseccomp.so.2")
        self._names: dict[int, str] = {}
        library.seccomp_init.restype = ctypes.c_void_p
        context = ctypes.c_void_p(library.seccomp_init(default))
        try:
            _check(library.seccomp_attr_set(context, _BAD_ARCHITECTURE, FAIL_WITH | errno.EPERM))
            library.seccomp_attr_set(context, _OPTIMIZE, _AS_TREE)  # Only faster, and new in version 2.5.
            for rule in rules:
                self._add(context, rule)
            # Some builds of Python, such as conda's, have no os.memfd_create.
            with open(call("memfd_create", b"filter", 0), "rb") as file:
                _check(library.seccomp_export_bpf(context, file.fileno()))
                file.seek(0)
                self._program = file.read()
        finally:
            library.seccomp_release(context)
        self._seccomp = library.seccomp_syscall_resolve_name(b"seccomp")

    def name_of(self, number: int) -> str:
        """The name of a system call that has a rule."""
        return self._names[number]

    def install(self, *, listen: bool) -> int:
        """With `listen`, returns the descriptor on which the worker's counted calls await an answer."""
        program = self._program.replace(struct.pack("I", OWN_PID), struct.pack("I", os.getpid()))
        buffer = ctypes.create_string_buffer(program)
        header = struct.pack("HP", len(program) // _INSTRUCTION_BYTES, ctypes.addressof(buffer))
        return call("syscall", self._seccomp, _SET_MODE_FILTER, _NEW_LISTENER if listen else 0, header)

    def _add(self, context: ctypes.c_void_p, rule: Rule) -> None:
        number = self._library.seccomp_syscall_resolve_name(rule.call.encode())
        if number >= 0:  # Otherwise this architecture has no such call.
            self._names[number] = rule.call
            tests = [
                struct.pack("IIQQ", at, _MASKED_EQUAL, mask, value) for at, mask, value in rule.conditions
            ]
            add = self._library.seccomp_rule_add_array
            _check(add(context, rule.action, number, len(tests), b"".join(tests)))


def _check(result: int) -> None:
    if result < 0:
        raise OSError(-result, f"libseccomp: {os.strerror(-result)}")
