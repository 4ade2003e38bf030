"""The operator's work: status, backup and restore. Like the command line, it knows every service's data."""
