"""The figures that compare drugs, drug classes and algorithms."""
