"""A hand as the messages that its viewers get: live at a table, replayed by the archive, or in the arena."""
