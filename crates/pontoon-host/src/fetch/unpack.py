"""Usage: WHEEL FOLDER [PATH...]. Unpacks the paths, or the whole wheel, and prints each file's name."""

from __future__ import annotations

import shutil
import sys
import zipfile
import zlib
from pathlib import Path, PurePosixPath

DAMAGED = 3


def installed_path(name: str) -> tuple[str, ...]:
    """Where a member goes, relative to site-packages."""
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts or not name.isprintable():
        sys.exit(f"the wheel has a file with the unsafe name {name!r}")
    parts = path.parts
    if len(parts) > 2 and parts[0].endswith(".data") and parts[1] in ("purelib", "platlib"):
        parts = parts[2:]
    return parts


def unpack(wheel: zipfile.ZipFile, folder: Path, paths: list[str]) -> None:
    members = {installed_path(member.filename): member for member in wheel.infolist() if not member.is_dir()}
    chosen = set() if paths else set(members)
    for path in paths:
        prefix = PurePosixPath(path).parts
        matches = {parts for parts in members if parts[: len(prefix)] == prefix}
        if not matches:
            sys.exit(f"`unpack` names {path}, which the wheel does not have")
        chosen |= matches

    for parts in sorted(chosen):
        file = folder.joinpath(*parts)
        file.parent.mkdir(parents=True, exist_ok=True)
        with wheel.open(members[parts]) as source, file.open("wb") as target:
            shutil.copyfileobj(source, target)
        if members[parts].external_attr >> 16 & 0o111:
            file.chmod(file.stat().st_mode | 0o111)
        print("/".join(parts))


try:
    with zipfile.ZipFile(sys.argv[1]) as opened:
        unpack(opened, Path(sys.argv[2]), sys.argv[3:])
except (zipfile.BadZipFile, zlib.error, EOFError) as error:
    print(f"the download is damaged ({error})", file=sys.stderr)
    sys.exit(DAMAGED)
except OSError as error:
    sys.exit(f"{error} (writing to {sys.argv[2]})")
