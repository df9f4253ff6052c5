"""Panda3D's loaders, cut off from the disk. Runs in a process of its own.

They see only a file system in memory, where a blank stands in for each texture. So a file cannot
make them open a network address, and textures are found and decoded as for every other format.
"""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from panda3d import core, egg
from PIL import Image

from plants.base.errors import SporelingError, quoted
from plants.base.reading import decode, read_bytes
from plants.geometry.precision import origin_among
from plants.geometry.tables import Array
from plants.readers.builder import ModelBuilder
from plants.readers.formats.panda.reader import BAM_START, decompress
from plants.readers.sidecars import base_name

_SETTINGS = """
coordinate-system zup-right
egg-flatten 0
egg-mesh 0
egg-emulate-bface 0
egg-suppress-hidden 1
model-cache-dir
textures-power-2 none
notify-level warning
"""
_FOLDER = "/model" * 16  # deep enough for paths that climb
_MOST_REFERENCES = 1000


class Loader:
    def __init__(self, builder: ModelBuilder) -> None:
        self._builder = builder
        self._sources: dict[str, tuple[str, Path | None]] = {}
        self._references = 0
        self.origin = np.zeros(3)  # what the loaded graph is measured from
        core.load_prc_file_data("", _SETTINGS)
        self._log = core.StringStream()
        core.Notify.ptr().set_ostream_ptr(self._log, False)
        self._disk = core.VirtualFileSystem.get_global_ptr()
        self._disk.unmount_all()
        self._disk.mount(core.VirtualFileMountRamdisk(), "/", 0)
        self._disk.make_directory_full(_FOLDER)
        self._disk.chdir(_FOLDER)
        core.get_model_path().clear()
        core.get_model_path().prepend_directory(_FOLDER)
        blank = io.BytesIO()
        Image.new("RGBA", (2, 2), (255, 255, 255, 128)).save(blank, "PNG")
        self._blank = blank.getvalue()

    def load(self, data: bytes) -> Any:
        """The root of the file's scene graph, Z up."""
        self._builder.up = "z"
        if data.startswith(BAM_START):
            return self._bam(data)
        parsed = self._egg(data, (self._builder.path,))
        # An egg's numbers are doubles until it is loaded, so a far one is brought near first.
        self.origin = origin_among(_vertex_samples(parsed))
        if self.origin.any():
            parsed.transform(core.LMatrix4d.translate_mat(*-self.origin))
        root = egg.load_egg_data(parsed)
        if root is None:
            raise self._load_error()
        return root

    def source(self, blank: Any) -> tuple[str, Path | None] | None:
        """The path that a blank stands for, as the file wrote it, and the folder that it is seen from."""
        return self._sources.get(str(_absolute(str(blank)))) if str(blank) else None

    def _bam(self, data: bytes) -> Any:
        self._disk.write_file(f"{_FOLDER}/model.bam", data, False)
        # Only the log tells which textures a bam wants: an image first, and then its alpha file.
        for _ in range(3):
            self._log.clear_data()
            file = core.BamFile()
            root = file.read_node() if file.open_read(f"{_FOLDER}/model.bam") else None
            if root is None:
                raise self._load_error()
            wanted = re.findall(r"couldn't read(?: \(alpha\))?: (.+)", self._log_text())
            if not wanted:
                break
            for name in wanted:
                self._stand_in(name, name, None)
        return root

    def _egg(self, data: bytes, within: tuple[Path, ...]) -> Any:
        parsed = egg.EggData()
        self._log.clear_data()
        if not parsed.read(core.StringStream(decode(data).encode() + b"\n")):
            raise self._load_error()
        if len(within) == 1 and parsed.get_coordinate_system() in (core.CS_yup_right, core.CS_yup_left):
            self._builder.up = "y"
        parsed.set_coordinate_system(core.CS_zup_right)
        folder = within[-1].parent
        for parent, child in list(_descendants(parsed)):
            if isinstance(child, egg.EggTexture):
                child.set_filename(self._blank_for(child.get_filename(), folder))
                child.set_fullpath(child.get_filename())
                if child.has_alpha_filename():
                    child.set_alpha_filename(self._blank_for(child.get_alpha_filename(), folder))
                    child.set_alpha_fullpath(child.get_alpha_filename())
            elif isinstance(child, egg.EggExternalReference):
                parent.remove_child(child)
                self._include(parent, str(child.get_filename()), within)
        return parsed

    def _include(self, parent: Any, name: str, within: tuple[Path, ...]) -> None:
        find, folder = self._builder.files.find, within[-1].parent
        path = find(name, folder) or find(f"{name}.egg", folder) or find(f"{name}.pz", folder)
        self._references += 1
        if path is None:
            self._builder.warn(f"the file {quoted(base_name(name))} is missing. Put it beside the model.")
        elif any(path.samefile(outer) for outer in within):
            raise SporelingError(f"its files form a cycle: {quoted(path.name)} includes itself.")
        elif self._references > _MOST_REFERENCES:
            raise SporelingError(f"it includes over {_MOST_REFERENCES:,} files.")
        else:
            included, group = (
                self._egg(decompress(read_bytes(path)), (*within, path)),
                egg.EggGroup(path.stem),
            )
            group.steal_children(included)
            parent.add_child(group)

    def _blank_for(self, written: Any, folder: Path) -> str:
        name = f"{_FOLDER}/{len(self._sources)}.png"
        self._stand_in(name, str(written), folder)
        return name

    def _stand_in(self, name: str, written: str, folder: Path | None) -> None:
        path = _absolute(name)
        self._sources[str(path)] = (written, folder)
        self._disk.make_directory_full(path.get_dirname())
        self._disk.write_file(path, self._blank, False)

    def _log_text(self) -> str:
        return str(self._log.get_data().decode(errors="replace"))

    def _load_error(self) -> SporelingError:
        log = self._log_text().replace(f"{_FOLDER}/model.bam", self._builder.path.name)
        if found := re.search(r"Error.*? at line (\d+), column \d+:\n.*\n.*\n(.+)", log):
            cause = f"line {found[1]}: {found[2]}"
        else:
            cause = re.sub(r"^:\S+ ", "", log.strip().partition("\n")[0]) or "it ends early"
        return SporelingError(f"it is truncated or corrupt ({cause[:200].rstrip('.')}). Export it again.")


def name_of(named: Any) -> str:
    try:
        return str(named.get_name())
    except UnicodeDecodeError as error:
        return bytes(error.object).decode("cp1252", errors="replace")


def _absolute(name: str) -> Any:
    path = core.Filename(name)
    path.make_absolute(_FOLDER)
    return path


def _vertex_samples(root: Any) -> Array:
    """(n, 3) places in the world: one vertex of each pool."""
    found, waiting = [], [root]
    while waiting:
        for child in waiting.pop().get_children():
            if isinstance(child, egg.EggGroupNode):
                waiting.append(child)
            elif isinstance(child, egg.EggVertexPool) and len(child):
                vertex = child.get_vertex(child.get_highest_index())
                if vertex is not None and vertex.get_num_dimensions() >= 3:
                    found.append(tuple(child.get_vertex_frame().xform_point(vertex.get_pos3())))
    return np.nan_to_num(np.reshape(found, (-1, 3)), posinf=0, neginf=0)


def _descendants(root: Any) -> Iterator[tuple[Any, Any]]:
    waiting = [root]
    while waiting:
        parent = waiting.pop()
        for child in parent.get_children():
            if isinstance(child, egg.EggGroupNode):
                waiting.append(child)
            elif isinstance(child, egg.EggFilenameNode):
                yield parent, child
