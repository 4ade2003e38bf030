"""What beats what, in every order: one hand at a time, or many at once."""
