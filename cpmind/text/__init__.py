"""Text in, text out: scores, guesses, boards and the recursive expression."""
