"""Runs the whole platform as processes of this machine."""

from poque.cli.launcher.platform import Platform

__all__ = ["Platform"]
