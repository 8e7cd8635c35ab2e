"""CoNLL-U bytes as columns, and back. Knows no patterns and no constructions."""
