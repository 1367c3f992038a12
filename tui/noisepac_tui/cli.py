"""noisepac-tui: reads the command line and opens the app."""

import gc
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from noisepac_tui.catalogue import ENTRIES
from noisepac_tui.setups.settings import FIELDS

if TYPE_CHECKING:
    from textual.screen import Screen

_LIST = "\n".join(f"  {name:<15} {entry.summary}" for name, entry in ENTRIES.items())
# A learner's thread gives way this often, in seconds, so that keys are answered while it works.
_SWITCH_INTERVAL = 0.0005


class Refused(click.ClickException):
    exit_code = 2


def _setting_options(command: Callable[..., None]) -> Callable[..., None]:
    for name, field in reversed(FIELDS.items()):
        metavar = "TEXT" if field.kind is str else "NUMBER"
        help_text = f"{field.meaning[0].upper()}{field.meaning[1:]}."
        command = click.option(f"--{name}", metavar=metavar, help=help_text)(command)
    return command


@click.command(
    epilog=f"\b\nLessons and games:\n{_LIST}", context_settings={"help_option_names": ["-h", "--help"]}
)
@click.argument("what", metavar="[LESSON | PATH]", required=False)
@_setting_options
@click.option("--only", metavar="ID", help="With PATH: the exercise to open.")
@click.option("--replay", metavar="TOKEN", help="With PATH: the trial that the grader's feedback names.")
@click.option("--course", type=click.Path(path_type=Path), help="With PATH: the course file.")
@click.option("--hide", is_flag=True, help="Start with what the learner cannot see hidden.")
@click.option("--light", is_flag=True, help="Start in the light theme.")
@click.version_option(package_name="noisepac")
def main(
    what: str | None,
    only: str | None,
    replay: str | None,
    course: Path | None,
    hide: bool,
    light: bool,
    **settings: str | None,
) -> None:
    """Step through a lesson, or through your own answers in PATH. With neither, choose from a list."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its pool slows start-up, and nothing here uses it
    gc.disable()  # importing makes many objects and no garbage
    try:
        from noisepac_tui.app import NoisepacApp

        options = {name: text for name, text in settings.items() if text is not None}
        app = NoisepacApp(first_screens(what, options, not hide, only, replay, course), light)
        gc.freeze()
    finally:
        gc.enable()
    sys.setswitchinterval(_SWITCH_INTERVAL)
    app.run()
    sys.exit(app.return_code)


def first_screens(
    what: str | None,
    options: dict[str, str],
    revealed: bool = True,
    only: str | None = None,
    replay: str | None = None,
    course: Path | None = None,
) -> "list[Screen[Any]]":
    from noisepac_tui.screens.picker import Picker

    about_code = only or replay or course
    if what is None:
        if about_code:
            raise Refused("--only, --replay and --course need the PATH of your answers")
        return [Picker(options, revealed)]

    from noisepac import ParameterError
    from noisepac_grader.errors import NotGraded
    from noisepac_grader.text import plain

    try:
        if what in ENTRIES and not about_code:
            _refuse_unused(options, ENTRIES[what].load().uses, what)
            return [Picker({}, revealed, what), ENTRIES[what].open(options, revealed)]
        if not Path(what).exists():
            raise Refused(f"{what!r} is not a file, a folder or one of the lessons: {', '.join(ENTRIES)}")
        _refuse_unused(options, ("seed",), "your own code, whose checks choose the instances,")
        from noisepac_tui.screens.trials import screens_for_code

        return screens_for_code(Path(what), course, options.get("seed", ""), only, replay, revealed)
    except (NotGraded, ParameterError) as error:
        raise Refused(plain(str(error))) from error


def _refuse_unused(options: dict[str, str], used: tuple[str, ...], subject: str) -> None:
    if unused := [name for name in options if name not in used]:
        raise Refused(f"{subject} has no --{unused[0]}; it takes {', '.join(f'--{name}' for name in used)}")
