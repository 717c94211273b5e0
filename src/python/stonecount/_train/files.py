"""The files of a run, which survive a kill at any moment."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from .._errors import UsageError

_FORMAT_VERSION = 1


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Opens a file that gets its name only once it is whole."""
    partial = path.with_name(f".{path.name}.partial")
    with partial.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)


def claim_folder(folder: Path, settings: dict[str, Any]) -> None:
    """Takes a new or empty folder for a run, or one whose run had the same settings. Nothing else is overwritten."""
    path, settings = folder / "settings.json", json.loads(json.dumps({"version": _FORMAT_VERSION, **settings}))
    folder.mkdir(parents=True, exist_ok=True)
    if path.exists():
        try:
            earlier = dict(json.loads(path.read_bytes()))
        except (ValueError, TypeError):
            earlier = {}
        if other := [name for name in settings if earlier.get(name) != settings[name]]:
            raise UsageError(f"{folder}: holds a run that differs in {', '.join(other)}; give another folder")
    elif any(not file.name.endswith(".partial") for file in folder.iterdir()):
        raise UsageError(f"{folder}: holds other files; give a new or empty folder")
    else:
        with replacing(path) as file:
            file.write(json.dumps(settings, indent=2).encode() + b"\n")
