#!/usr/bin/env bash
# Gradescope runs this for each submission. What it prints is shown to staff only.
root=${AUTOGRADER_ROOT:-/autograder}

# From here on there is always a valid result, which the grader replaces as it goes.
mkdir -p "$root/results"
cp "$root/source/not-started.json" "$root/results/results.json"

OPENBLAS_NUM_THREADS=1 "$root/noisepac/venv/bin/python" -I -m noisepac_grader.release.gradescope run "$root" ||
    echo "The grader ended with status $?; results.json holds what it had finished."
