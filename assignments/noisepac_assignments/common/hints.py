"""Hints that several exercises give, and the evidence for them."""

from noisepac import Conjunction, Instance, Literal

NO_QUERY = "Your code asked no query, so it cannot know anything about the target."


def harm(instance: Instance, z: Literal | Conjunction) -> float:
    """The weight of the positive examples that z rejects."""
    return instance.probability(lambda x, b: b == 1 and z(x) == 0)


def leak(instance: Instance, h: Conjunction) -> float:
    """The weight of the negative examples that h accepts."""
    return instance.probability(lambda x, b: b == 0 and h(x) == 1)


def overlooked(instance: Instance, h: Conjunction) -> str:
    """A hint if h found a good part of the target, and what it missed has something in common."""
    assert isinstance(instance.target, Conjunction)
    missed = set(instance.target.literals) - set(h.literals)
    if len(instance.target) < 2 or not missed or len(missed) == len(instance.target):
        return ""
    if all(z.positive for z in h.literals) and not any(z.positive for z in missed):
        return "Every literal that you missed is a negation, and you returned none. Are all 2n considered?"
    if {z.index for z in missed} <= {0, instance.n - 1}:
        return "The literal that you missed is on the first or the last variable. Check where your loop ends."
    return ""
