"""Serving the annotator's app over SSH and to browsers. Needs the `serve` extra, except for invitations."""
