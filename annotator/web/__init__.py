"""The annotator's page. The server draws each screen as HTML, and the script passes presses and text back."""
