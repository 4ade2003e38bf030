"""The evaluator service: it decides every showdown, and ranks hands for clients."""
