"""Users' files in, typed tables out, with an account of every row."""
