"""An export's options, declared once for the API, the command line and the dialog."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal, NamedTuple, TypedDict

from numpy.typing import ArrayLike

from plants.base.detail import DETAILS
from plants.base.errors import SporelingError, quoted, unknown
from plants.base.stance import checked_stance
from plants.graph import settings
from plants.graph.parsing import parse
from plants.graph.settings import Setting
from plants.levels.area import Area

POOL = 16  # variants, for a layout that needs a pool where the project has none


class Preset(NamedTuple):
    title: str
    suffix: str
    options: Mapping[str, Any]
    prefix: str = ""  # of meshes' names
    # Names by which the engine knows a collider in a .glb, from its mesh's name and its own number.
    # With no name for a concave one, it is cut into convex pieces.
    convex: str = ""
    concave: str = ""
    # What its package has unless told otherwise, over `_PACKAGE`. None if it has no package.
    package: Mapping[str, Any] | None = None
    reads_gpu_instancing: bool = True
    package_format: str = ""  # one whose optional library its package needs


_PACKAGE = {"lods": 3, "impostors": True, "colliders": True}
_NO_SHADER = {"impostors": False, "cards": True}


PRESETS = {
    "none": Preset("Any", "", {}),
    # Panda3D spends a draw call on every shared node, so it gets merged chunks.
    "panda3d": Preset("Panda3D", ".bam", {"layout": "merged", "lods": 3}, package={}),
    "godot": Preset("Godot", ".glb", {"layout": "instanced"}, "", "{}-convcolonly", "{}-colonly", {}, False),
    "web": Preset(
        "Web (three.js)",
        ".glb",
        {"layout": "instanced", "gpu_instancing": True},
        package={"colliders": False},
    ),
    "unity": Preset("Unity", ".glb", {"layout": "variants"}, package=_NO_SHADER),
    "unreal": Preset(
        "Unreal",
        ".glb",
        {"layout": "variants"},
        "SM_",
        "UCX_{}_{:02}",
        package=_NO_SHADER,
        package_format=".usdc",
    ),
    "blender": Preset(
        "Blender",
        ".glb",
        {"layout": "instanced"},
        package={"lods": 1, "impostors": False, "colliders": False},
        package_format=".usdc",
    ),
}


def _checked_size(size: Any) -> Any:
    if isinstance(size, int) and size and (size < 64 or size & (size - 1)):
        raise SporelingError(f"{size} is not a power of two from 64 to 8192, such as 512, 1024 or 2048.")
    return size


@dataclass(frozen=True)
class Options:
    """Made by `Options.of`, which checks the values and applies the preset."""

    preset: str = settings.choice(list(PRESETS), "Choose the format, naming and layout for an engine.")
    layout: str = settings.choice(
        ["auto", "merged", "instanced", "variants", "library", "package"],
        "merged: one mesh for each chunk of ground. instanced: each variant stored once and placed many "
        "times. variants: a file for each variant, and a table of placements. "
        "library: one file with each variant once, and a binary table of placements. "
        "package: a folder that the preset's engine takes as it is. "
        "auto: instanced where the Seed has variants, otherwise merged; and library for a large level.",
    )
    area: str = settings.text(
        "",
        "Only this part of a Level: its least x and y and then its greatest, in metres, such as 0,0,64,64.",
    )
    chunk_size: float = settings.number(
        0.0,
        "The width of the chunks that merged plants are cut into for culling. 0 chooses one.",
        low=0,
        unit="m",
        when=("layout", ("auto", "merged")),
    )
    gpu_instancing: bool = settings.toggle(
        False,
        "In a .glb, place variants by EXT_mesh_gpu_instancing, which is smaller but which not all engines read. "
        "In to_panda, draw them by hardware instancing.",
        when=("layout", ("auto", "instanced")),
    )
    detail: str = settings.choice(
        list(DETAILS),
        "hero: the same plants for close-ups, with 5 to 20 times the triangles and finer maps. "
        "Any further levels are the usual ones.",
    )
    lods: int = settings.integer(
        1, "How many levels of detail, at about 100, 40 and 15% of the triangles.", low=1, high=3
    )
    cards: bool = settings.toggle(False, "Add a last level that shows each plant on crossed cards.")
    impostors: bool = settings.toggle(
        False,
        "Add a last level that a shipped shader shows right from any side and from above. "
        "Without the shader it is crossed cards.",
    )
    lod_distance: float = settings.number(
        0.0,
        "In a package, or a file that holds its levels, how far away full detail ends. 0 chooses by the plants' size.",
        low=0,
        unit="m",
    )
    budget: int = settings.integer(0, "Warn above this many triangles. 0 is no budget.", low=0, high=2e9)
    fit_budget: bool = settings.toggle(False, "Lower the detail until the patch fits the budget.")
    texture_size: int = settings.integer(
        0,
        "The side of each atlas in pixels, such as 1024, and the most for other textures. 0 chooses one.",
        low=0,
        high=8192,
        check=_checked_size,
    )
    maps: str = settings.choice(
        ["all", "colour"],
        "all: normal, occlusion, roughness, translucency and emission too, as far as the format has them. "
        "colour: colour alone, and no tangents, for small targets.",
    )
    simplepbr: bool = settings.toggle(
        False,
        "In a .bam or .egg, write materials for simplepbr, which lights in linear space. "
        "Without it they suit Panda3D's fixed pipeline and its shader generator.",
    )
    wind: bool = settings.toggle(True, "Store how plants move in the wind, in the UV sets after the first.")
    contact_shading: bool = settings.toggle(
        False, "Darken the vertex colours near the ground and under cover."
    )
    colliders: bool = settings.toggle(False, "Add simple collision shapes for large things.")
    collider_size: float = settings.number(
        0.5,
        "Things smaller than this get no collider, unless they have one of their own, as a tree does.",
        low=0,
        unit="m",
        when=("colliders", (True,)),
    )
    terrain: bool = settings.toggle(
        True,
        "Put a Level's ground in its package. Turn this off if the engine has a terrain of its own.",
        when=("layout", ("package",)),
    )
    ground_maps: int = settings.integer(
        0,
        "For a Level, also write a splat map and each layer's density, with this many pixels along the longer side, "
        "and the ground's tiling textures. 0 writes none.",
        low=0,
        high=8193,
    )
    strict: bool = settings.toggle(False, "Fail, and write nothing, if there is any warning.")

    view: str = settings.choice(
        ["overview", "eye"],
        "In a .png. eye: what a player sees, from 1.7 m above the ground and under a sky.",
    )
    eye: str = settings.text(
        "",
        "Where the player stands, as x,y in metres; then perhaps a bearing clockwise from +Y, and the degrees "
        "looked up. By default, an open spot.",
        check=checked_stance,
        when=("view", ("eye",)),
    )
    figure: bool = settings.toggle(False, "Stand a person 1.8 m tall in view.", when=("view", ("eye",)))

    @staticmethod
    def of(given: Mapping[str, Any], prefers_package: bool = False) -> Options:
        """A value of None counts as not given. What is given wins over the preset."""
        values = {name: checked(name, raw) for name, raw in given.items() if raw is not None}
        preset = PRESETS[values.get("preset", "none")]
        if prefers_package and preset.package is not None and values.get("layout", "auto") == "auto":
            values["layout"] = "package"
        if values.get("layout") != "package":
            values = {**preset.options, **values}
        elif preset.package is None:
            engines = ", ".join(name for name, each in PRESETS.items() if each.package is not None)
            raise SporelingError(f"A package is made for one engine. Choose a preset: {engines}.")
        else:
            values = {
                **_PACKAGE,
                **preset.package,
                **({"impostors": False} if values.get("cards") else {}),
                **values,
            }
        if values.get("gpu_instancing") and values.get("layout", "auto") == "auto":
            values["layout"] = "instanced"
        if values.get("eye") or values.get("figure"):
            values.setdefault("view", "eye")
        if values.get("fit_budget") and not values.get("budget"):
            raise SporelingError("There is no budget to fit. Give one, in triangles.")
        return Options(**({name: setting.default for name, setting in SETTINGS.items()} | values))

    @property
    def engine(self) -> Preset:
        return PRESETS[self.preset]

    @property
    def instances_on_gpu(self) -> bool:
        return self.gpu_instancing and self.engine.reads_gpu_instancing

    @property
    def finest(self) -> int:
        """The number of the first level of detail."""
        return DETAILS[self.detail]

    @property
    def last_levels(self) -> list[str]:
        """Those that can follow the meshes. The better is last."""
        return [name for name in ("cards", "impostors") if getattr(self, name)]

    @property
    def level_names(self) -> list[str]:
        return [*(f"lod{level}" for level in range(self.lods)), *self.last_levels]

    @property
    def needs_pool(self) -> bool:
        return self.layout in ("instanced", "variants", "library", "package")

    @property
    def has_table(self) -> bool:
        """Whether a table says where plants stand, and the models do not."""
        return self.layout in ("variants", "library", "package")

    @property
    def idle(self) -> list[str]:
        """A warning for each option that was changed, but that another leaves without effect."""
        refused = (
            f"{self.engine.title} cannot read gpu_instancing, so it is left off. Its package has instancing."
        )
        return [refused] * (self.gpu_instancing != self.instances_on_gpu) + [
            f"{name} has no effect while {setting.when[0]} is {as_word(getattr(self, setting.when[0]))}."
            for name, setting in SETTINGS.items()
            if setting.when
            and getattr(self, name) != setting.default
            and getattr(self, setting.when[0]) not in setting.when[1]
        ]


class ExportOptions(TypedDict, total=False):
    """`Options` as keywords, for type checkers and for completion. None counts as not given."""

    preset: Literal["none", "panda3d", "godot", "web", "unity", "unreal", "blender"] | None
    layout: Literal["auto", "merged", "instanced", "variants", "library", "package"] | None
    area: ArrayLike | str | None
    chunk_size: float | None
    gpu_instancing: bool | None
    detail: Literal["usual", "hero"] | None
    lods: int | None
    cards: bool | None
    impostors: bool | None
    lod_distance: float | None
    budget: int | None
    fit_budget: bool | None
    texture_size: int | None
    maps: Literal["all", "colour", "color"] | None
    simplepbr: bool | None
    wind: bool | None
    contact_shading: bool | None
    colliders: bool | None
    collider_size: float | None
    terrain: bool | None
    ground_maps: int | None
    strict: bool | None
    view: Literal["overview", "eye"] | None
    eye: ArrayLike | str | None
    figure: bool | None


SETTINGS: dict[str, Setting] = {field.name: field.metadata["setting"] for field in fields(Options)}


def checked(name: str, raw: Any) -> Any:
    """One option's value, as `Options` holds it."""
    if name not in SETTINGS:
        raise unknown("export option", name, SETTINGS)
    setting = SETTINGS[name]
    if name == "maps" and isinstance(raw, str) and raw.strip().lower() == "color":
        raw = "colour"
    if name == "eye" and not isinstance(raw, str) and isinstance(raw, Iterable):
        raw = ",".join(map(str, raw))
    try:
        if name == "area" and not (isinstance(raw, str) and not raw.strip()):
            raw = ", ".join(repr(edge).removesuffix(".0") for edge in Area.typed(raw))
        value = parse(setting, raw)
        if not isinstance(value, str | int | float):
            raise SporelingError(f"{quoted(raw)} is not a plain number.")
    except SporelingError as error:
        raise SporelingError(f"Export option {name}: {error}") from error
    return value


def as_word(value: object) -> str:
    """A toggle's or a choice's value, for a message."""
    return ("off", "on")[value] if isinstance(value, bool) else str(value)
