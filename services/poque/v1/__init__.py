"""The public API, generated from protos/poque/v1."""
