"""One module for each command: a job over chunks that returns data."""
