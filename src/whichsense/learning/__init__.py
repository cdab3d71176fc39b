"""Learning a user's own senses: from labels, from seeds, or from raw text alone."""
