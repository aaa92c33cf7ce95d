"""Every config key, its default and its description. Plain dataclasses, so that jobs import them cheaply."""
