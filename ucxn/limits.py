"""Limits far above real use. Past one, input is refused at once. docs/limits.md states them."""

LINE_BYTES = 1 << 20
SENTENCE_BYTES = 16 << 20
SENTENCE_WORDS = 10_000
EXPLAINED_WORDS = 1_000

PATTERN_BYTES = 4 << 20
TABLE_BYTES = 256 << 20  # of a lexicon or a file of decisions
EXAMPLES_BYTES = 64 << 20  # of a pattern file's examples
NESTING = 50  # of packages and includes
DECLARATIONS = 20_000  # rules, packages and includes, counted each time that they are included
NODES = 50  # of a pattern, with those of one filter
EXPRESSION_SIZE = 100_000  # of a regular expression, with counted repetitions written out
SECONDS_PER_VALUE, SECONDS_PER_EXPRESSION = 2.0, 5.0  # the second is for all the values on which it is slow

PARTIAL_MATCHES = 100_000_000  # in one sentence
MATCHES = 250_000  # in one sentence, where they are kept and not just counted
MATCHES_PER_WORD = 50  # of a rule, on average
