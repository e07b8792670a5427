"""From answers to the result record."""
