"""The command: parse, call the library, render."""
