"""Starts a Python that takes nothing from the user's environment or working directory."""

import os
import subprocess
import sys
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

# -I would be shorter, but it ignores PYTHONHASHSEED.
_FLAGS = ["-S", "-P", "-u", "-X", "utf8"]
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONIOENCODING": "utf-8:backslashreplace",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",  # Each further arena would take 64 MB of a worker's address space.
    "MPLBACKEND": "agg",
}


def launch(module: str, entry: str, *arguments: object, **options: Any) -> "subprocess.Popen[bytes]":
    """Run `module.main(serve, *arguments)`, where `serve` is the function that `entry` names."""
    sites = _site_folders()
    homes = [_home_of(name) for name in ("noisepac", "noisepac_grader", entry.split(":")[0].split(".")[0])]
    program = (
        "import gc, sys; gc.disable(); standard = sys.path[:];"
        f"sys.prefix = sys.exec_prefix = {sys.prefix!a};"
        f"sys.path += {[*dict.fromkeys(home for home in homes if home not in sites), *sites]!a};"
        f"from noisepac_grader.sandbox.entry import load; from {module} import main;"
        f"serve = load({entry!a}); sys.path[:] = standard + {sites!a}; main(serve, *{arguments!a})"
    )
    # Its own group or session keeps the terminal's Ctrl-C away from it.
    if sys.platform == "win32":
        options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
        # A venv's python.exe is only a launcher, whose process would be measured in place of the worker.
        python = vars(sys)["_base_executable"]
    else:
        options["start_new_session"] = True
        python = sys.executable
    return subprocess.Popen([python, *_FLAGS, "-c", program], env=_environment(), **options)


def _environment() -> dict[str, str]:
    """Ours, plus what some builds of Python cannot start without."""
    libraries = filter(os.path.isabs, os.environ.get("LD_LIBRARY_PATH", "").split(":"))
    needed = {"LD_LIBRARY_PATH": ":".join(libraries), "SYSTEMROOT": os.environ.get("SYSTEMROOT")}
    return _ENVIRONMENT | {name: value for name, value in needed.items() if value}


def _search_path() -> list[str]:
    """`sys.path` without the working directory, which may be a submission's folder."""
    here = os.path.realpath(os.curdir)
    return [folder for folder in sys.path if os.path.isabs(folder) and os.path.realpath(folder) != here]


def _site_folders() -> list[str]:
    """Where packages are installed. Folders that editable installs add are left out."""
    return [
        folder
        for folder in dict.fromkeys(_search_path())
        if os.path.basename(folder) in ("site-packages", "dist-packages") and os.path.isdir(folder)
    ]


def _home_of(name: str) -> str:
    """The folder from which a top-level module or package is imported."""
    spec = PathFinder.find_spec(name, [str(Path(__file__).parents[2]), *_search_path(), os.getcwd()])
    if spec is None:
        raise ModuleNotFoundError(f"The worker needs {name}, which is not installed.")
    return os.path.dirname(next(iter(spec.submodule_search_locations or [str(spec.origin)])))
