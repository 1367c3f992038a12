"""The chapter's algorithms, and their sample bounds."""

from noisepac.algorithms.conjunctions import ConjunctionLearner, conjunction_tolerance, learn_conjunction
from noisepac.algorithms.erm import angluin_laird_sample_size, laird_sample_size, learn_erm
from noisepac.algorithms.exact_erm import best_conjunction
from noisepac.algorithms.noise_free import (
    eliminate,
    elimination_sample_size,
    tightest_fit,
    tightest_fit_sample_size,
)
from noisepac.algorithms.noisy_query import (
    NoisyStatistics,
    estimate_query,
    estimated_stat,
    noisy_statistics,
    query_sample_size,
)
from noisepac.algorithms.simulation import (
    SQLearner,
    noise_guesses,
    selection_sample_size,
    simulate_sq,
    simulated_query_sample_size,
)
from noisepac.algorithms.vertex_cover import conjunction_to_cover, cover_to_conjunction, graph_to_sample

__all__ = [
    "ConjunctionLearner",
    "NoisyStatistics",
    "SQLearner",
    "angluin_laird_sample_size",
    "best_conjunction",
    "conjunction_to_cover",
    "conjunction_tolerance",
    "cover_to_conjunction",
    "eliminate",
    "elimination_sample_size",
    "estimate_query",
    "estimated_stat",
    "graph_to_sample",
    "laird_sample_size",
    "learn_conjunction",
    "learn_erm",
    "noise_guesses",
    "noisy_statistics",
    "query_sample_size",
    "selection_sample_size",
    "simulate_sq",
    "simulated_query_sample_size",
    "tightest_fit",
    "tightest_fit_sample_size",
]
