"""`kernel_blend`: a Gaussian process with one kernel per data type, plus single strong markers."""
