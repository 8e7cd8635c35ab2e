"""The Grew request language: grammar, syntax tree, planner and matcher. Opens no corpus."""
