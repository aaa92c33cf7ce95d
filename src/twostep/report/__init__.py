"""Tables to figures and pages. Fits nothing."""
