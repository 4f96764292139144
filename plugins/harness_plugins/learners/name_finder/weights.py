"""Each clue's weight in the log odds, as `benchmarks/name_finder.py fit` prints them."""

from collections.abc import Mapping
from typing import NamedTuple


class Weights(NamedTuple):
    first: Mapping[str, float]
    second: Mapping[str, float]
    second_with_vectors: Mapping[str, float]


FITTED = Weights(
    first={
        "prior": -2.8,
        "fit": 0.59,
        "gap_to_strongest": 1.29,
        "base_rate": 0.05,
        "rate": 0.68,
        "family_gain": 2.77,
        "has_relative": 0.89,
        "coverage": 2.1,
        "onset": 1.37,
        "attention": 2.21,
        "said_alone": -1.85,
        "after_common_word": 1.87,
        "followers": -0.5,
    },
    second={
        "prior": -1.67,
        "fit": 0.43,
        "gap_to_strongest": 0.89,
        "base_rate": 0.03,
        "rate": 0.44,
        "family_gain": 0.95,
        "has_relative": 0.26,
        "coverage": 1.47,
        "onset": 1.54,
        "attention": 2.22,
        "said_alone": -2.85,
        "after_common_word": 0.1,
        "followers": -0.36,
        "relative_is_name": 4.6,
        "rival_names": -1.65,
        "beside_name": -2.65,
        "name_like_frame": 1.19,
    },
    second_with_vectors={
        "prior": -1.94,
        "fit": 0.38,
        "gap_to_strongest": 0.79,
        "base_rate": 0.03,
        "rate": 0.53,
        "family_gain": 0.86,
        "has_relative": 0.2,
        "coverage": 2.14,
        "onset": 1.58,
        "attention": 2.34,
        "said_alone": -3.24,
        "after_common_word": -0.29,
        "followers": -0.31,
        "relative_is_name": 3.35,
        "rival_names": -1.77,
        "beside_name": -2.04,
        "name_like_frame": 1.03,
        "name_like_vector": 0.87,
    },
)
