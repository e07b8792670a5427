"""The coordinator's app."""
