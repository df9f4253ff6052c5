"""Where kits and templates live."""

import os
from pathlib import Path

import platformdirs


def shipped(name: str) -> Path:
    """The built-in `kits` or `templates`: inside the package once installed, beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    return package / name if (package / name).is_dir() else package.parent / name


def personal(name: str) -> Path:
    """A folder of the user's own, such as `kits`. It may not exist yet. SPORELING_HOME moves them all."""
    home = os.environ.get("SPORELING_HOME")
    return (Path(home).absolute() if home else platformdirs.user_data_path("Sporeling", False)) / name
