"""PyInstaller cannot follow an editable install by itself."""

from typing import Any

from plants.freezing.contents import PACKAGE


def pre_find_module_path(api: Any) -> None:
    api.search_dirs = [str(PACKAGE.parent)]
