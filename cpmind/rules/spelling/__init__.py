"""The ways in which people write one score."""
