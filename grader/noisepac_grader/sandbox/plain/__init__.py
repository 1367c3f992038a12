"""Unconfined workers, for practice on machines that cannot confine them. Runs on any platform."""
