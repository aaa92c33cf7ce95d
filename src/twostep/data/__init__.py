"""From downloads and users' files to one cohort."""
