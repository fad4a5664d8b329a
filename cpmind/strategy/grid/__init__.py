"""A grid of games, each with its bounds: table.py runs the cells, and folder.py keeps them."""
