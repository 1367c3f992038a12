"""What staff hand out: the students' package and the Gradescope autograder. See docs/release.md."""
