"""The oracles, their budgets, and the events that they emit."""
