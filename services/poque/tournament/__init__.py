"""The tournament service: a pure machine for each tournament, and the server that runs them."""
