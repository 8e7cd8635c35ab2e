"""Text for people and programs, from the data that the verbs return."""
