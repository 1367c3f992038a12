"""Instances, STAT behaviours and supplied learners that several exercises use."""
