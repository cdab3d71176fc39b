"""Rebuilds the weights that whichsense ships. Run ``python -m training --help``."""
