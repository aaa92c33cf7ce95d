"""The report's section on the regression study of Mannheimer et al. 2019."""
