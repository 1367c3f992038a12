"""Bulk downloads: which files are whose, and which attempt they belong to."""
