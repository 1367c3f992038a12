"""A learner's run as data, and a cursor that moves through it. Nothing here knows Textual."""
