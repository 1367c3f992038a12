"""Turns files into top-level Python statements."""
