"""Translations between the rules and the protobuf messages."""
