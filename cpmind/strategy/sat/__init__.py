"""Does a strategy exist? As a question for a SAT solver; see models/strategy.md."""
