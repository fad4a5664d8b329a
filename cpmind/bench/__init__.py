"""A fair comparison of the engines: instances, runner and summary."""
