"""A submission's answer, run in the grader's worker and shown like a lesson."""
