"""The fixed limits of a worker. docs/confinement.md lists them."""

MB = 1 << 20

MAX_FRAME = 16 * MB
MAX_FRAME_TO_WORKER = 512 * MB
OUTPUT_BYTES = 4096

FILE_BYTES = 16 * MB
WRITTEN_BYTES = 64 * MB
WRITTEN_FILES = 1000
OPEN_FILES = 48
THREADS = 64

# A worker may sleep for as long as it may compute, held within this range.
SHORTEST_SLEEP_SECONDS = 2.0
LONGEST_SLEEP_SECONDS = 10.0
# How often a waiting grader looks at the worker's clocks and output.
TICK_SECONDS = 0.01
