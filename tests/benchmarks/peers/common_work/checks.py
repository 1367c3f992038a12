from noisepac import Budget, Conjunction, Instance, Literal, Uniform
from noisepac_grader.checks import check


@check(trials=30)
def learns(trial):
    """The error is at most 0.05 in each of 30 trials."""
    target = Conjunction(Literal(j, trial.rng.integers(2)) for j in trial.rng.choice(10, 3, replace=False))
    instance = Instance(target, Uniform(10))
    pairs = trial.call("learn", trial.examples(instance, 0.2, Budget(examples=20_000)), 10, returns=list)
    trial.require_error(Conjunction(Literal(*pair) for pair in pairs), instance, 0.05)
