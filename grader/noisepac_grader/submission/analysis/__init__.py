"""Finds out, without running anything, which statements an answer depends on."""
