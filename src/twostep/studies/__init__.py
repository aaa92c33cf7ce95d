"""Cross-validated studies of the models on a cohort, and their tables."""
