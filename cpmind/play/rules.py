"""The names of the rules and of the codemakers. Standard library only, so `--help` is quick."""

RULES = {
    "auto": "a shipped certificate or squares; in a large game, among a sample",
    "certified": "follows a certificate",
    "consistent": "any consistent code, from a solver, at any size",
    "first": "the first consistent code",
    "random": "a random consistent code",
    "minimax": "the smallest largest part (Knuth)",
    "squares": "the smallest expected part (Irving)",
    "entropy": "the most information",
    "parts": "the most parts (Kooi)",
}

CODEMAKERS = ("honest", "random", "adaptive")
WORST = "worst"
"""For `evaluate` alone: the codemaker who knows the rule, and tries every way to lie."""
