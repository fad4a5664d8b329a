"""The kinds of feedback, a file each. scoring.py says what a kind must give."""
