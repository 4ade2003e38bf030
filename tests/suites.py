"""Keeps CI within its time."""

import pytest


def long_but(cases, *kept):
    """As parameters, of which all but those `kept` are left to `make test-long`."""
    assert set(kept) <= set(cases)
    return [case if case in kept else pytest.param(case, marks=pytest.mark.long) for case in cases]
