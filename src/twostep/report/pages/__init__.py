"""The HTML report. It has a folder of its own so that editing a template redraws no figure."""
