"""The search of the game tree: KWB for strategies, PPBFB for refutations. See docs/search.md."""
