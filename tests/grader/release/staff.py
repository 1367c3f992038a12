"""A lecturer's folder with an outside exercise, and ways to look inside what is released."""

import io
import zipfile

from click.testing import CliRunner

from noisepac_grader.cli import main

CHECKS = '''
from noisepac_grader.checks import check

@check(trials={trials})
def doubles(trial):
    """The answer is twice the number."""
    number = int(trial.rng.integers(1, 10**6))
    if (answer := trial.call("{function}", number)) != {factor} * number:
        trial.fail(f"You returned {{answer}}.")
'''


def exercise(name, factor="2", preamble="", trials=2):
    """The files of an exercise whose function has its name."""
    return {
        f"{name}/handout.md": f"# Doubling by {name}\n",
        f"{name}/starter.py": f"def {name}(number):\n    raise NotImplementedError\n",
        f"{name}/checks.py": preamble + CHECKS.format(function=name, factor=factor, trials=trials),
    }


def course_of(*folders, top=""):
    return {"course.toml": top + "".join(f'\n[[exercise]]\nfolder = "{name}"\n' for name in folders)}


def release(out, *arguments):
    return CliRunner().invoke(main, ["release", "--out", str(out), *map(str, arguments)])


def opened(content):
    """The files of a zip by name, those of a wheel inside it included."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    for name in [name for name in files if name.endswith(".whl")]:
        files |= {f"{name}/{inner}": data for inner, data in opened(files[name]).items()}
    return files


def holding(files, text):
    """The names of the files that hold the text, however it is spaced."""
    wanted = b"".join(text.encode().split())
    return [name for name, content in files.items() if wanted in b"".join(content.split())]
