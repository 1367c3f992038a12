"""Reasons why nothing was graded. Each message is written for the user."""


class NotGraded(Exception):
    """The commands print the message and exit with status 2."""


class BadInput(NotGraded):
    """An argument or a staff file is wrong."""


class Unreadable(NotGraded):
    """A submission holds nothing that can be read, or is past a limit."""


class NoConfinement(NotGraded):
    """The job needs a confined worker and this machine cannot provide one."""
