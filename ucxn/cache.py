"""Where compiled grammars and rules are kept between runs. Deleting the folder loses nothing."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path | None:
    """None if it cannot be written, as in a read-only home."""
    folder = user_cache_path("ucxn", appauthor=False)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError:
        return None
    return folder if os.access(folder, os.W_OK) else None


def keep_newest(folder: Path, pattern: str, most: int) -> None:
    entries = list(folder.glob(pattern))
    if len(entries) > most:
        for old in sorted(entries, key=lambda entry: -entry.stat().st_mtime)[most:]:
            old.unlink()
