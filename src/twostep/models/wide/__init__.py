"""Classifiers for far more features than samples: the one-step models of Jang et al. 2014."""
