"""Adds --submission to pytest. Every pytest run imports this, so the rest is loaded only on request."""

from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("noisepac")
    group.addoption(
        "--submission", type=Path, metavar="PATH", help="run noisepac's checks on this submission"
    )
    group.addoption("--noisepac-course", type=Path, metavar="FILE", help="the course file")
    group.addoption("--noisepac-seed", default="", metavar="TEXT", help="picks other practice trials")
    group.addoption("--noisepac-secret", type=Path, metavar="FILE", help="grade on this secret's trials")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    options = early_config.known_args_namespace
    if options.submission:  # a conftest.py near a submission is the student's code
        options.noconftest = True


def pytest_configure(config: pytest.Config) -> None:
    if config.option.submission:
        from noisepac_grader.pytest_items import CheckCollection

        config.pluginmanager.register(CheckCollection(config), "noisepac-checks")
