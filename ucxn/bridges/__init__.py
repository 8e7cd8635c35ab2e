"""Other libraries: their documents, and their parsers. Each module loads its library only when it is used."""
