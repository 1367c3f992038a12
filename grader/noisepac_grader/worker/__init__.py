"""The program that runs inside the sandbox, and the messages that it exchanges with the grader."""
