"""Tests the checks themselves, against answers that are known to be right or wrong."""
