"""The rules for guessing, and `suggest`."""
