"""Sharing one error probability among any number of tests."""

import math


def look_alpha(delta: float, k: int) -> float:
    """The level of the k-th test, from 1. The levels of all tests sum to `delta`.

    So the chance that any of them passes falsely is at most `delta`, however they depend on
    each other and however many are run.
    """
    return delta * 6 / (math.pi * k) ** 2
