"""From a game to strategies and bounds: SAT encodings, tree search and greedy rules."""
