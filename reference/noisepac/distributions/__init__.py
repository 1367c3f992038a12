"""Distributions over points. Each can be sampled, and gives the exact probability of a diagram."""
