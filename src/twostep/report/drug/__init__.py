"""The figures of one drug."""
