"""The exercises: one folder each, holding a handout, a starter and checks."""
