"""Self-contained pages: one for each student, and one on the whole class for the staff."""
