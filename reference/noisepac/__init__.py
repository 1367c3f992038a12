"""PAC learning with classification noise: the model. The learners are in `noisepac.algorithms`."""

from noisepac.concepts import Conjunction, DecisionList, Hypothesis, Literal, Rectangle, literals
from noisepac.distributions.base import Distribution
from noisepac.distributions.mixture import Mixture
from noisepac.distributions.points import WeightedPoints
from noisepac.distributions.products import Marginal, Product, RealProduct, Uniform
from noisepac.instance import Instance
from noisepac.oracles.budget import Budget, BudgetExceeded
from noisepac.oracles.events import recording, show, watching
from noisepac.oracles.examples import ExampleOracle, Examples, UnlabeledOracle
from noisepac.oracles.statistics import BEHAVIOURS, Stat, StatOracle
from noisepac.parameters import ParameterError
from noisepac.predicates.compiler import Chi, UnsupportedPredicate, compile_predicate, evaluate

__version__ = "1.0.0"
__all__ = [
    "BEHAVIOURS",
    "Budget",
    "BudgetExceeded",
    "Chi",
    "Conjunction",
    "DecisionList",
    "Distribution",
    "ExampleOracle",
    "Examples",
    "Hypothesis",
    "Instance",
    "Literal",
    "Marginal",
    "Mixture",
    "ParameterError",
    "Product",
    "RealProduct",
    "Rectangle",
    "Stat",
    "StatOracle",
    "Uniform",
    "UnlabeledOracle",
    "UnsupportedPredicate",
    "WeightedPoints",
    "compile_predicate",
    "evaluate",
    "literals",
    "recording",
    "show",
    "watching",
]
