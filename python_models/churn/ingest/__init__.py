"""Users' files and tables in, typed tables out, with an account of every row."""
