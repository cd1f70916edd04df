"""The model file: one zip with a JSON manifest and plain members. Nothing in it is code.

CRFsuite crashes the process on damaged weights, so every member's length and SHA-256 are checked first.
"""

import io
import json
import zipfile
import zlib
from hashlib import sha256
from pathlib import Path
from typing import Any

from tablecrf.atomic import write_atomically
from tablecrf.errors import SourceError

FORMAT_VERSION = 1
FORMAT_WITH_LESSONS = 2
"""So that a release that knows no lessons refuses such a model, and does not ignore them."""
FEATURE_VERSION = 1

_MANIFEST = "manifest.json"
_MOST_UNPACKED_BYTES = 1 << 30
_FIXED_TIME = (2000, 1, 1, 0, 0, 0)  # so that the same training gives the same bytes


def write_model_file(path: Path, description: dict[str, Any], members: dict[str, bytes]) -> None:
    manifest = {
        "format": "tablecrf-model",
        "format_version": FORMAT_VERSION,
        "feature_version": FEATURE_VERSION,
        **description,
        "members": {name: _checksum(data) for name, data in members.items()},
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in {_MANIFEST: json.dumps(manifest, indent=1).encode(), **members}.items():
            archive.writestr(zipfile.ZipInfo(name, _FIXED_TIME), data, zipfile.ZIP_DEFLATED)
    write_atomically(path, buffer.getvalue())


def read_model_file(path: Path) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The manifest and the checked members."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED_BYTES:
                raise ValueError("too large")
            manifest = json.loads(archive.read(_MANIFEST))
            if (
                manifest["format_version"] > FORMAT_WITH_LESSONS
                or manifest["feature_version"] > FEATURE_VERSION
            ):
                raise SourceError(str(path), "this model was made by a newer tablecrf: upgrade to use it")
            members = {name: archive.read(name) for name in manifest["members"]}
            if any(_checksum(data) != manifest["members"][name] for name, data in members.items()):
                raise ValueError("wrong checksum")
    except OSError as error:
        raise SourceError(str(path), error.strerror or "the model cannot be read") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, KeyError, TypeError, ValueError) as error:
        raise damaged(path) from error
    return manifest, members


def damaged(path: Path) -> SourceError:
    return SourceError(str(path), "not a tablecrf model, or a damaged one: copy or train it again")


def _checksum(data: bytes) -> dict[str, int | str]:
    return {"bytes": len(data), "sha256": sha256(data).hexdigest()}
