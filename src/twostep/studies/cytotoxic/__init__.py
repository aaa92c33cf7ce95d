"""The regression study of Mannheimer et al. 2019."""
