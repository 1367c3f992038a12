#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. Its own harness needs the system's Python,
# so the grader gets another, and all that is installed for it goes in one folder.
set -euo pipefail
umask 022 # A worker confined by chroot has another user id.

root=${AUTOGRADER_ROOT:-/autograder}
home=$root/noisepac

chmod 700 "$root/source"
chmod 600 "$root/source/secret.txt"

if ! python3 -c 'import ctypes, pip; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
    if command -v apt-get >/dev/null; then
        apt-get update
        DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends libseccomp2 python3-pip
    else
        dnf install --assumeyes libseccomp python3-pip
    fi
fi

rm -rf "$home"
mkdir -p "$home/python"
python3 -m pip install --quiet --no-cache-dir --target "$home/uv" uv
export UV_PYTHON_INSTALL_DIR=$home/python UV_NO_CACHE=1
"$home/uv/bin/uv" venv --python 3.13 "$home/venv" # As in the Containerfile.

# Workers cannot save bytecode, and would compile every import again on the student's time.
"$home/uv/bin/uv" pip install --python "$home/venv" --compile-bytecode \
    "$root"/source/noisepac-*.whl --requirements "$root/source/requirements.txt"
"$home/venv/bin/python" -m compileall -qq "$home/python" || true # Python ships some broken files, as tests.
rm -rf "$home/uv"

# A build that fails is seen by staff at once; a run that fails is seen first by a student.
"$home/venv/bin/python" -I -m noisepac_grader.release.gradescope check "$root"
