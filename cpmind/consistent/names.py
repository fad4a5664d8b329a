"""What the options of a command need to know. Standard library only, so `--help` is quick."""

ENGINES = ("auto", "cpsat", "sat", "enum")
DEFAULT_LIMIT = 10
