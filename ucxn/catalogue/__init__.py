"""Rule files as constructions: loading, choice by language, examples and lint."""
