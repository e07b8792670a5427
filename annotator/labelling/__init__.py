"""One annotator's work, with no user interface."""
