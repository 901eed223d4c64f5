"""Templates, static files and fixtures: inside the package once installed, else beside it."""

import hashlib
from pathlib import Path

import django

_PACKAGE = Path(__file__).parent
ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent


def static_fingerprint() -> str:
    """It changes with any static file: the app's, the pictures' or those of Django's admin."""
    digest = hashlib.sha256(django.__version__.encode())
    for folder in ASSETS, _PACKAGE.parent / "conversion":
        for file in sorted(folder.glob("static/**/*.*")):
            digest.update(file.read_bytes())
    return digest.hexdigest()[:10]
