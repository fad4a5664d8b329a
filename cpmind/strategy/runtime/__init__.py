"""What the compiled searches share: the compiler, vectors, the table of answers, checkpoints."""
