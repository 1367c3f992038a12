"""The user takes the oracle's seat, or the learner's."""
