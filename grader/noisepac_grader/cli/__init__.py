"""noisepac-grade. Each command's module is imported only when it runs, to keep start-up short."""

import atexit
import gc
import importlib
import io
import os
import sys
import traceback
from typing import Any

import click

from noisepac_grader.errors import NotGraded
from noisepac_grader.text import plain

_MODULES = {
    "grade": "grade",
    "start": "start",
    "batch": "batch",
    "appeal": "batch",
    "validate": "validate",
    "release": "release",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> Any:
        return getattr(importlib.import_module(f"{__name__}.{_MODULES[cmd_name]}"), cmd_name)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] not in (*_MODULES, "--help", "-h", "--version"):
            args = ["grade", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, BrokenPipeError):
            raise
        except KeyboardInterrupt:
            ctx.exit(130)
        except (NotGraded, OSError) as error:
            click.echo(f"Error: {plain(str(error))}", err=True)
        except Exception:  # status 1 would read as a grade
            click.echo(
                f"{plain(traceback.format_exc())}Error: the grader failed; nothing was graded.", err=True
            )
        sys.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="noisepac")
def main() -> None:
    """Grade noisepac exercises. `noisepac-grade PATH` is short for `noisepac-grade grade PATH`."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would spin on every core
    gc.set_threshold(20_000)  # imports make many objects and few cycles
    atexit.register(gc.freeze)  # and there is no need to search them all on the way out
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # formulas on a console that cannot show them
