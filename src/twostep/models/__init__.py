"""Models. Arrays in, arrays out: no files."""
