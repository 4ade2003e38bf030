"""Accounts and their tokens, changes to a member, and rosters compared with them."""
