"""Student's t, so that the interval of a short match is not too narrow."""

from statistics import NormalDist

_EXACT = (12.706, 4.303, 3.182, 2.776)
_Z = NormalDist().inv_cdf(0.975)


def critical_value(degrees: int) -> float:
    """The two-sided 95% point. From five degrees of freedom, Fisher's expansion is right to a thousandth."""
    if degrees <= len(_EXACT):
        return _EXACT[degrees - 1]
    z = _Z
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return sum(term / degrees**power for power, term in enumerate(terms))
