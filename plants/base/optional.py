"""Libraries that only some formats need. The `all` extra installs every one."""

import sys
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from plants.base.errors import SporelingError


def _missing(package: str, purpose: str, cause: str = "is not installed") -> SporelingError:
    if getattr(sys, "frozen", False):  # which pip cannot add to
        return SporelingError(
            f"{purpose} needs the library {package}, which {cause} in this build. "
            "Use another format, or a build that was made with it."
        )
    return SporelingError(
        f"{purpose} needs the library {package}, which {cause}. Run `pip install {package}`, "
        'or `pip install ".[all]"` in Sporeling\'s folder for every format.'
    )


def check_installed(module: str, purpose: str, package: str = "") -> None:
    """Like `require`, for a module that only another process is to import."""
    if find_spec(module.partition(".")[0]) is None:
        raise _missing(package or module, purpose)


def require(module: str, purpose: str, package: str = "") -> ModuleType:
    """The module. `purpose` starts the message if it is missing, and `package` is what pip calls it."""
    check_installed(module, purpose, package)
    try:
        return import_module(module)
    except (ImportError, OSError) as error:
        raise _missing(package or module, purpose, f"does not load ({error})") from error
