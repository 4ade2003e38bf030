"""Benchmarks: poque beside its peers, in one run. docs/performance.md says how each row is measured."""
