"""The two-step models against one-step models."""
