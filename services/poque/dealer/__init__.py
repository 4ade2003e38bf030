"""The dealer service: it alone holds the secret from which every pack is derived."""
