"""Strategies as text: Knuth's expressions, static lists and Graphviz drawings."""
