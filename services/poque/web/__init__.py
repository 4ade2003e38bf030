"""The web app, and the bridge that lets a browser call poque.v1."""
