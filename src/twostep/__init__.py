"""Drug response in cancer cell lines: which lines respond, from which data, through which biomarkers."""
