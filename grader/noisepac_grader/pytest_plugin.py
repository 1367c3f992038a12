"""Adds --submission to pytest. Every pytest run imports this, so the rest is loaded only on request."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest

from noisepac_grader.text import plain


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("noisepac")
    group.addoption(
        "--submission", type=Path, metavar="PATH", help="run noisepac's checks on this submission"
    )
    group.addoption("--noisepac-course", type=Path, metavar="FILE", help="the course file")
    group.addoption("--noisepac-seed", default="", metavar="TEXT", help="picks other practice trials")
    group.addoption("--noisepac-secret", type=Path, metavar="FILE", help="grade on this secret's trials")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config, parser: pytest.Parser) -> None:
    """The first moment at which a plugin can act. pytest has already read its settings file by then."""
    options = early_config.known_args_namespace
    # As it was typed, since `addopts` can hide the option or put another in its place.
    typed = parser.parse_known_args(list(early_config.invocation_params.args))
    if not (path := typed.submission or options.submission):
        return
    options.noconftest = True  # a conftest.py near a submission is the student's code
    theirs = (path if path.is_dir() else path.parent).resolve()
    if danger := next(_dangers(early_config, theirs), None):
        raise pytest.UsageError(
            plain(
                f"{danger}, so nothing was graded. Use noisepac-grade, or start `pytest` itself (not "
                f"`python -m pytest`) with these options added: -c {os.devnull} -p no:cacheprovider"
            )
        )
    sys.path[:] = [entry for entry in sys.path if not _is_their_working_folder(entry, theirs)]


def _dangers(config: pytest.Config, theirs: Path) -> Iterator[str]:
    """Ways in which the student's files have a say in this run of pytest."""
    settings = config.inipath
    if settings and settings.parent.resolve().is_relative_to(theirs) and _configures_pytest(settings):
        yield f"pytest took its settings from {settings}, which belongs to the submission"
    if any(_is_their_working_folder(entry, theirs) for entry in sys.path):
        for name, module in list(sys.modules.items()):
            file = None if "." in name else getattr(module, "__file__", None)
            if file and Path.cwd() in Path(file).absolute().parents[: 1 + hasattr(module, "__path__")]:
                yield f"Python has imported {file}, which belongs to the submission"
    if config.pluginmanager.has_plugin("cacheprovider") and config.rootpath.resolve().is_relative_to(theirs):
        cache = config.rootpath / config.getini("cache_dir")
        if any(each.is_symlink() for each in (cache, *cache.rglob("*"))):
            yield f"pytest would write through a link in {cache}"


def _configures_pytest(settings: Path) -> bool:
    """pytest names a pyproject.toml that says nothing about it, too."""
    if settings.name != "pyproject.toml":
        return True
    import tomllib

    return "pytest" in tomllib.loads(settings.read_text(encoding="utf-8")).get("tool", {})


def _is_their_working_folder(entry: str, theirs: Path) -> bool:
    """`python -m pytest` lets the working folder hide installed modules."""
    return Path(entry).resolve() == Path.cwd() and Path.cwd().is_relative_to(theirs)


def pytest_configure(config: pytest.Config) -> None:
    if config.option.submission:
        from noisepac_grader.pytest_items import CheckCollection

        config.pluginmanager.register(CheckCollection(config), "noisepac-checks")
