"""Rules that look one guess ahead, and playing a rule out against every secret."""
