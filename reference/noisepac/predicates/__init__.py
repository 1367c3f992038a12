"""Plain Python predicates, turned into data whose probability has a closed form."""
