"""The local page of `serve`: a thin front, like the command line."""
