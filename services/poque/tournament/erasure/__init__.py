"""The second stage of an erasure: all that the tournament service has stored, wherever that now is."""
