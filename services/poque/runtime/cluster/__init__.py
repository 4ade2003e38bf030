"""Which replicas are alive, and what each holds."""
