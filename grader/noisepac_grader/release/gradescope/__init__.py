"""The Gradescope autograder: `package` writes its zip, and the rest runs inside Gradescope's container."""
