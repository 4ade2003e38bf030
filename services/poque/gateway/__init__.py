"""The gateway: the one public address. It checks tokens, routes calls and fans events out."""
