"""The formats of each command, the default first. This loads nothing, so that --help is quick."""

TABLE = ("text", "markdown", "csv", "tsv", "json", "latex", "xlsx")
PICTURE = ("png", "svg", "pdf")
REPORT = (*TABLE, *PICTURE, "html")
EXPORT = ("csv", "tsv", "jsonl", "parquet", "xlsx", "iob")
BINARY = ("xlsx", "parquet", "png", "pdf")
EXTENSIONS = {".txt": "text", ".md": "markdown", ".tex": "latex"} | {
    f".{name}": name for name in (*REPORT, *EXPORT) if name not in ("text", "markdown", "latex")
}
