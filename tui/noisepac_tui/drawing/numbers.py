"""Numbers as people read them."""


def amount(count: float) -> str:
    return f"{count:,.0f}" if count < 1e9 else f"{count:.2e}".replace("e+0", "e").replace("e+", "e")


def counted(count: float, noun: str, plural: str = "") -> str:
    return f"{amount(count)} {noun if count == 1 else plural or noun + 's'}"


def brief(count: float) -> str:
    """At most five characters, for an axis."""
    return f"{count:.0f}" if count < 1e4 else f"{count:.0e}".replace("e+0", "e").replace("e+", "e")


def chance(value: float, digits: int = 3) -> str:
    return f"{round(value, 13) + 0:.{digits}g}"


def is_within(value: float, limit: float) -> bool:
    """value <= limit, with room for rounding."""
    return value <= limit * (1 + 1e-9)
