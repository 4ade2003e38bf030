"""Calls between services: admitting them, and making them."""
