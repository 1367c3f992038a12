"""One module for each lesson: which real learner runs, what to say of a step, and what to draw."""
