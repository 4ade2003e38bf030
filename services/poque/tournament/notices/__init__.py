"""Telling people what is on: the calendar, and notices to chat and mail."""
