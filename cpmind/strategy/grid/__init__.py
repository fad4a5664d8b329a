"""A grid of games, each with its bounds: `grid` runs the cells, and `folder` keeps them."""
