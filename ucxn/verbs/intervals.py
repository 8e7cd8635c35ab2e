"""95% confidence intervals, from SciPy."""

from typing import NamedTuple

CONFIDENCE = 0.95


class Interval(NamedTuple):
    value: float
    low: float
    high: float

    def times(self, factor: float) -> "Interval":
        return Interval(*(number * factor for number in self))


def poisson(count: int) -> Interval:
    """Garwood's exact interval. Not binomial, since a sentence may have several constructs."""
    from scipy.special import gammaincinv

    tail = (1 - CONFIDENCE) / 2
    return Interval(count, float(gammaincinv(count, tail)) if count else 0.0, float(gammaincinv(count + 1, 1 - tail)))


def proportion(successes: int, trials: int) -> Interval:
    """Wilson's interval."""
    from scipy.stats import binomtest

    low, high = binomtest(successes, trials).proportion_ci(CONFIDENCE, method="wilson")
    return Interval(successes / trials, float(low), float(high))
