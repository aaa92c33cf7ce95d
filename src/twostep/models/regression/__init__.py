"""The selections, regression methods and scores of Mannheimer et al. 2019. Expression is genes × lines."""
