"""What commands print, laid out for a terminal."""
