"""Fair dealing: commitments, cuts, proofs and their checks. docs/fair-dealing.md is the specification."""
