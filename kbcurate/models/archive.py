"""The saved form of a model with several parts: a zip of JSON, arrays and bytes, never a pickle."""

import io
import json
import zipfile
from typing import Any

import numpy as np


def pack(**parts: object) -> bytes:
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        for name, part in parts.items():
            # A bare ZipInfo has a fixed date, so that equal models are equal bytes.
            if isinstance(part, bytes):
                archive.writestr(zipfile.ZipInfo(f"{name}.bin"), part)
            elif isinstance(part, np.ndarray):
                with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:
                    np.save(member, part, allow_pickle=False)
            else:
                archive.writestr(zipfile.ZipInfo(f"{name}.json"), json.dumps(part))
    return saved.getvalue()


def unpack(saved: bytes) -> dict[str, Any]:
    try:
        with zipfile.ZipFile(io.BytesIO(saved)) as archive:
            members = {member: archive.read(member) for member in archive.namelist()}
    except zipfile.BadZipFile as error:
        raise ValueError("not a saved model") from error
    parts: dict[str, Any] = {}
    for member, content in members.items():
        name, _, kind = member.partition(".")
        if kind == "npy":
            parts[name] = np.load(io.BytesIO(content), allow_pickle=False)
        else:
            parts[name] = json.loads(content) if kind == "json" else content
    return parts
