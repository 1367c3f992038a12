"""What students get besides the wheel and the course: starters, handouts and the first steps."""

from noisepac_grader.course import Course
from noisepac_grader.release.archive import Files
from noisepac_grader.release.portable import COURSE_NAME, WORK
from noisepac_grader.release.wheel import WHEEL
from noisepac_grader.starters import starter_files

_README = """\
# {title}

You need Python 3.11 or later. In this folder:

    python3 -m venv .venv
    source .venv/bin/activate
    python -m pip install {wheel}
    cd {work}
    noisepac-grade . --course {course} --only {first}

On Windows the first two lines are `py -m venv .venv` and `.venv\\Scripts\\activate`. Run the second
line again in each new terminal. Install this wheel, not a package of the same name from elsewhere.

The last line marks the first exercise, which earns nothing until you write it. Read `{work}/README.md`
next.

For notebooks in place of `.py` files, run `noisepac-grade start . --notebook --course {course}` in
`{work}`. Keep each answer in one file only.

Hand in the contents of `{work}`.
"""


def student_files(course: Course) -> Files:
    readme = _README.format(
        title=course.title, wheel=WHEEL, work=WORK, course=COURSE_NAME, first=course.exercises[0].id
    )
    work = starter_files(course, notebook=False, course_path=COURSE_NAME)
    starters = {f"{WORK}/{name}": text for name, text in work.items()}
    return {name: text.encode() for name, text in {"README.md": readme, **starters}.items()}
