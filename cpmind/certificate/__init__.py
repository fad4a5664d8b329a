"""Evidence about a game, its file format, and a checker that shares no code with any solver."""
