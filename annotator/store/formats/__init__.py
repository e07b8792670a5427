"""One migration for each study format."""
