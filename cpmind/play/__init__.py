"""Codemakers, the game loop and what is built on it, and the record of games."""
