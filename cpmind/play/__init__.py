"""Codebreakers, codemakers, one game loop and the record of games."""
