"""`poque client-check`: holds a client to the rules of the stream, on a private platform."""
