"""Gradebooks: reading an LMS's export, finding students in it, and writing the upload."""
