"""From each drug's stored results to tidy tables."""
