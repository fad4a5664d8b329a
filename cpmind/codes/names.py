"""The names of the engines. Standard library only, so `--help` is quick."""

ENGINES = ("auto", "cpsat", "sat", "enum")
DEFAULT_LIMIT = 10
