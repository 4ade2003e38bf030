"""Runs the whole platform as processes of this machine."""

from poque.operations.launcher.platform import Platform

__all__ = ["Platform"]
