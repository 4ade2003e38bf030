"""The life of a service's process: its settings, credentials, logs and metrics."""
