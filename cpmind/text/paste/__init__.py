"""Boards as people write them.

Headers and known rules are taken first. The rest is JSON or a table (`tables`), or text, which
`rows` cuts in every way that it can. A way holds if all that it leaves over is harmless (`remarks`)
and every score has one meaning (`settle`). Exactly one way must hold (`read`).
"""
