"""Boards as people write them.

The text is cut into words (`words`). A row is a guess and then a score, wherever the line breaks
fall (`rows`), and a score is whatever the `grammar` reads with the words of `vocabulary`. Of the
ways to cut a paste into rows, the one that leaves least over is taken, and a tie is refused
(`layouts`). What is left over must be a rule (`rules`), or else be harmless (`remarks`).
"""
