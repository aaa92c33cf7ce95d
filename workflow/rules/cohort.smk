"""Downloads, and the import of the cohort."""
