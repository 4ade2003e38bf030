"""The table service: plays the hands that tournaments order."""
