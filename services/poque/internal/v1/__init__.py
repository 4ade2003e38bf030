"""Generated from protos/poque/internal/v1."""
