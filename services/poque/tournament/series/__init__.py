"""A series: one pure machine that keeps its next occurrence open."""
