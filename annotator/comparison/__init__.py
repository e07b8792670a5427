"""Models' predictions, joined to a study's items."""
