"""From a board to its consistent codes: three engines behind one protocol."""
