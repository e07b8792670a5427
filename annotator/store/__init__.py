"""The study file. The only SQL."""
