"""The first step: one model per data type."""
