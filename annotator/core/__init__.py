"""Records, errors, files and text rules that every layer shares."""
