"""Reads what a student hands in. Nothing here runs any of it."""
