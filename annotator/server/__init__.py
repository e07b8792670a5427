"""Serving the annotator's app over SSH and to browsers. Needs the `serve` extra, except for invitations."""

DEFAULT_WEB_PORT, DEFAULT_SSH_PORT = 8765, 2222
