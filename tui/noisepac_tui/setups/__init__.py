"""What the user may set, and how typed text becomes a target, a query or a distribution."""
