"""The settings of a Level and of a Layer."""

from typing import Any

from plants.base import limits
from plants.graph import settings as s
from plants.graph.edits import checked_node_name
from plants.graph.kinds import setting_group
from plants.graph.varying import Varying
from plants.graph.weights import checked_weights
from plants.levels import records
from plants.scatter.records import Record
from plants.scatter.settings import MaskSettings

Points = tuple[tuple[float, float, float], ...]


def _metres(default: float, help: str, group: str, most: float, high: float = 1000, low: float = 0) -> Any:
    return s.number(default, help, low=low, high=high, soft=(low, most), unit="m", group=group)


def _liking(what: str) -> Any:
    return s.number(0, f"At 1 it grows only {what}, and at -1 never.", low=-1, high=1, group="Likes")


def _height(default: float, help: str) -> Any:
    bound = limits.COORDINATE
    return s.number(default, help, low=-bound, high=bound, soft=(-50, 200), unit="m", group="Limits")


@setting_group
class LevelSettings:
    size: float = s.number(
        60, "The side of its square.", low=1, high=limits.LEVEL_SIZE, soft=(10, 1000), unit="m"
    )
    season: float = s.share(
        0.5, "That of every species: 0.1 is spring, 0.5 summer, 0.75 autumn and 1 winter."
    )
    centre: tuple[float, float, float] = s.place(
        "Its middle, for a ground that lies elsewhere. Z is the height of level ground.", soft=(-500, 500)
    )
    path_width: float = _metres(1.6, "That of every path, unless its points have a `width`.", "Paths", 6)
    path_edge: float = _metres(0.8, "Plants come back over this distance from a path.", "Paths", 4, low=0.01)
    clearing_edge: float = _metres(3, "And over this from a clearing.", "Paths", 15, low=0.01)
    ground_material: str = s.choice(
        ("auto", "dressed", "own"),
        "Dressed paints the ground to match its paths, plants and slopes. Own keeps the material that it came with. "
        "Auto keeps that only if it has textures of its own, as an imported model may.",
        group="Ground",
    )
    turf_colour: str = s.colour(
        "#55702f", "Open ground. Where plants cover it, it takes their colour.", group="Ground"
    )
    dirt_colour: str = s.colour("#79674a", "Paths.", group="Ground")
    litter_colour: str = s.colour("#5f4d2e", "The ground in the shade of a canopy.", group="Ground")
    rock_colour: str = s.colour("#716e68", "Cliffs.", group="Ground")
    rock_slope: float = s.number(
        38, "Steeper ground is bare rock. At 90 none is.", low=0, high=90, unit="°", group="Ground"
    )
    export_ground: bool = s.toggle(
        False, "Export the ground too. Otherwise it is only shown.", group="Ground"
    )
    # What is asked for, which the program sets on a copy of the project.
    area: Points = s.points((), "Two corners of the only area to make.", hidden=True)
    viewpoint: Points = s.points(
        (), "An eye, from which layers reach only to their draw distances.", hidden=True
    )
    unseen: bool = s.toggle(
        False, "It is not for showing, so a ground that is not exported is left out.", hidden=True
    )
    walked: bool = s.toggle(
        False, "Its ground is exported for a game to draw whole, so it is fitted to a budget.", hidden=True
    )
    hasty: bool = s.toggle(
        False,
        "It must show at once, so all but an edited layer may stay as it was, and unseen species may wait.",
        hidden=True,
    )
    specimens: bool = s.toggle(
        False, "Layers hold only one plant of each variant, at the centre.", hidden=True
    )


@setting_group
class LayerSettings:
    density: Varying = s.number(
        1, "Plants a square metre, where all suits them. A formula can read @shade, @slope and the like.",
        low=0, high=1e4, soft=(0, 8), varies=True,
    )  # fmt: skip
    min_separation: float = s.number(
        0.3, "No two are closer than this. A new value places them all afresh.",
        low=0, high=1000, soft=(0.05, 8), unit="m",
    )  # fmt: skip
    room: float = _metres(
        0.15, "Later layers keep this far from each plant. 0 lets them overlap.", "", 3, 100
    )
    canopy: float = _metres(0, "The radius of the shade that each casts on later layers.", "", 12, 100)
    weights: str = s.text(
        "", "How common each species is: 3, 1 in their order, or Fern=3, Grass=1. The rest are 1.",
        check=checked_weights,
    )  # fmt: skip
    visible: bool = s.toggle(True, "Off leaves its plants out, but keeps their room and their shade.")

    likes_shade: float = _liking("in the shade of earlier layers")
    likes_edges: float = _liking("where shade or a clearing ends")
    likes_hollows: float = _liking("in hollows")
    likes_paths: float = _liking("beside paths")
    likes_neighbour: float = _liking("near its neighbour")
    neighbour: str = s.text("", "An earlier layer.", check=checked_node_name, group="Likes")
    neighbour_distance: float = _metres(3, "How far counts as near it.", "Likes", 15, 100, 1)

    coverage: float = s.share(1, "At 0 it grows only where you paint it.", group="Drifts")
    patchiness: float = s.share(
        0, "How much noise gathers plants into drifts, with gaps between.", group="Drifts"
    )
    patch_size: float = _metres(10, "About how wide the drifts are.", "Drifts", 100, 1e5, 0.1)
    patch_cover: float = s.share(0.5, "The share of the ground that the drifts take.", group="Drifts")
    edge_scale: float = s.share(
        0.65, "The size of plants at the very edge of a stand.", low=0.01, group="Drifts"
    )

    min_slope: float = s.number(
        0, "Nothing grows on flatter ground.", low=0, high=90, unit="°", group="Limits"
    )
    max_slope: float = s.number(
        90, "Nothing grows on steeper ground.", low=0, high=90, unit="°", group="Limits"
    )
    min_height: float = _height(-10_000, "Nothing grows lower.")
    max_height: float = _height(10_000, "Nothing grows higher.")
    height_edge: float = _metres(
        0, "Plants thin out over this much height, inside those limits.", "Limits", 30
    )
    on_paths: float = s.share(0, "The share that grow on paths.", group="Limits")
    path_gap: float = _metres(0, "How much further it keeps from paths.", "Limits", 5, 100)
    in_clearings: float = s.share(0, "The share that grow in clearings.", group="Limits")

    scale: Varying = s.number(
        "0.85..1.15",
        "The size of each plant.",
        low=1e-4,
        high=1e4,
        soft=(0.1, 3),
        varies=True,
        group="Each plant",
    )
    rotation: Varying = s.number(
        "0..360", "How far each is turned about its own axis.", low=-3600, high=3600, soft=(0, 360), unit="°",
        varies=True, group="Each plant",
    )  # fmt: skip
    tilt: Varying = s.number(
        0, "How far each tips over, in a direction of its own.", low=0, high=80, soft=(0, 45), unit="°",
        varies=True, group="Each plant",
    )  # fmt: skip
    align: float = s.share(0, "0 stands plants upright, and 1 square to the ground.", group="Each plant")
    sink: float = _metres(0, "How deep they go into the ground.", "Each plant", 0.5)
    variants: int = s.integer(
        4, "How many different plants of each species there are.", low=1, high=1000, soft=(1, 16),
        group="Each plant",
    )  # fmt: skip
    draw_distance: float = _metres(
        0, "Beyond this it fades into the ground. 0 goes by its density.", "Each plant", 300, 1e5
    )
    layout: int = s.integer(
        0,
        "Another number puts the plants in other places.",
        low=0,
        high=2**31 - 1,
        soft=(0, 100),
        group="Drifts",
    )


@setting_group
class LayerEditSettings:
    edits: tuple[Record, ...] = s.records(
        "Single plants, changed or placed by hand.", check=records.checked_edits
    )
    strokes: tuple[Record, ...] = s.records(
        "Brush strokes that set its density.", check=records.checked_strokes
    )


@setting_group
class AllLayerSettings(LayerSettings, MaskSettings, LayerEditSettings):
    pass
