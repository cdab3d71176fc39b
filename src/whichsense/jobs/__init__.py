"""Tagging a corpus of any size: in batches, on several cores, into files that appear whole."""
