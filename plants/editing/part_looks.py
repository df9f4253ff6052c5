"""The colours and the placement that suit each part of a kit. They are starting values, and no defaults."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

Values = Mapping[str, Any]


class Look(NamedTuple):
    own: Values  # wherever it is
    placed: Values = MappingProxyType({})  # on another Part
    on_stalk: Values | None = None  # in place of that, on the side of a long one


def _colours(main: str, base: str, tip: str, **more: Any) -> Values:
    return {"colour": main, "base_colour": base, "tip_colour": tip, **more}


_THIN: Values = {"two_sided": True, "translucency": 0.45, "grain": 0.15}
_GREEN = _colours("#6c9c3c", "#487a30", "#8cb450", grain=0.2)
_LEAF: Values = {**_colours("#4a8c34", "#356c2c", "#6ca83e", tip_reach=0.45, flex=0.3, autumn=0.8), **_THIN}
_VEINED: Values = {**_LEAF, "pattern": "veins", "pattern_colour": "#9cc468", "pattern_strength": 0.4}
_PETAL: Values = {**_colours("#f078ac", "#c0306c", "#fcc0d8", tip_reach=0.4, tint=0.1, autumn=0.12), **_THIN}
_WOOD = _colours("#70543c", "#54402c", "#8a6a48", roughness=0.9, autumn=0)
_BARK: Values = {**_WOOD, "pattern": "bark", "pattern_colour": "#2c1e14", "pattern_strength": 0.85}
_CACTUS = _colours(
    "#4c8848",
    "#224a2c",
    "#8cb468",
    pattern="areoles",
    pattern_colour="#f0e6c0",
    pattern_strength=1,
    two_sided=True,
)
_CREAM = _colours("#fbf4e0", "#d8c9a6", "#fff9ea")
_FRUIT = _colours("#e02418", "#981414", "#e84830", grain=0, roughness=0.25, autumn=0)

_ROSETTE: Values = {"count": 7, "jitter": 0.6, "angle": "45..60", "droop": "15..35"}
_TUFT: Values = {
    "count": 14,
    "jitter": 1,
    "spread": 0.03,
    "angle": "4..25",
    "roll": "-35..35",
    "droop": "12..70",
}
_STALKS: Values = {"count": 3, "jitter": 1, "spread": 0.01, "angle": "6..20"}
_ALONG: Values = {"on": "side", "count": 5, "start": 0.2, "end": 0.8, "jitter": 0.5, "angle": "45..65"}
_LEAVES: Values = {**_ALONG, "droop": "10..30"}
_PINNATE: Values = {
    **_ALONG,
    "count": 30,
    "arrangement": "pinnate",
    "end": 0.98,
    "jitter": 0.1,
    "end_scale": 0.4,
}
_FALLEN: Values = {"count": 6, "arrangement": "random", "spread": 0.15, "angle": "80..88"}
_SPOTS: Values = {"count": 22, "end": 0.88, "jitter": 0.45, "end_scale": 0.7}

# By the part's name, in any kit.
_BY_NAME = {
    "crown": Look(_colours("#3a3a1e", "#3a3a1e", "#3a3a1e")),
    "stem": Look({**_GREEN, "flex": 0.8}, _STALKS, {**_ALONG, "count": 2, "angle": "25..40"}),
    "stalk": Look({**_GREEN, "flex": 0.9}, _STALKS),
    "leaf": Look(_VEINED, _ROSETTE, _LEAVES),
    "leaflet": Look(_VEINED, {"count": 3, "arrangement": "circle", "angle": "70..85"}),
    "blade": Look({**_LEAF, "colour": "#5c9c30", "tip_colour": "#b2d054", "sky_normals": 0.6, "flex": 1}, _TUFT),
    "frond": Look({**_GREEN, "flex": 0.8}, {**_ROSETTE, "angle": "10..30", "droop": "60..90"}),
    "fiddlehead": Look(_colours("#7fae3c", "#5a4020", "#b4cc5c"), _STALKS),
    "sprig": Look(_LEAF, {**_LEAVES, "end": 1, "face_light": 0.7}),
    "calyx": Look(_GREEN),
    "bud": Look({**_GREEN, "tip_colour": "#f078ac", "tip_reach": 0.5}),
    "petal": Look(_PETAL, {"count": 8, "arrangement": "circle", "jitter": 0.15, "spread": 0.003, "angle": "70..80"}),
    "centre": Look(_colours("#f8c420", "#ccc034", "#ec9810")),
    "corona": Look({**_PETAL, **_colours("#fcb418", "#d89010", "#fcc838")}),
    "stamens": Look(_colours("#e8ecb0", "#e8ecb0", "#a8480c", tip_reach=0.4, two_sided=True)),
    "bell": Look(
        {**_PETAL, **_colours("#6c6cdc", "#4840a8", "#a8b0f4")},
        {"angle": 110},
        {**_ALONG, "arrangement": "one-sided", "start": 0.6, "end": 1, "angle": 110, "end_angle": -50},
    ),
    "pompom": Look(_PETAL),
    "blossom": Look({**_PETAL, **_colours("#fdf4ee", "#f0b830", "#ffffff")}),
    "head": Look({**_colours("#c4c070", "#8ca848", "#e8dca0"), **_THIN}),
    "cattail": Look(_colours("#6c3c1e", "#54301a", "#c8b070", roughness=1)),
    "berry": Look(_FRUIT),
    "fruit": Look(_FRUIT, {**_ALONG, "angle": "90..130"}),
    "nut": Look(_colours("#a87430", "#54402a", "#c89848"), {**_FALLEN, "count": 3, "angle": "62..75"}),
    "bough": Look(_WOOD, {"count": 7, "jitter": 0.6, "spread": 0.05, "angle": "8..16", "end_angle": 45}),
    "twig": Look(_WOOD, {**_ALONG, "start": 0.35}),
    "shoot": Look(_WOOD, _ALONG),
    "spur": Look(_WOOD, {**_ALONG, "count": 3}),
    "log": Look({**_BARK, "angle": 90, "slide": 0.78}),
    "stump": Look(_BARK),
    "stub": Look(_BARK, {**_ALONG, "count": 3}),
    "end": Look(_colours("#c8a470", "#3c2614", "#8c643c", pattern="rings", pattern_colour="#64401e")),
    "moss": Look(
        _colours("#58742a", "#789034", "#3c5420", roughness=1), {"count": 6, "start": 0.25, "end": 0.75, "jitter": 1}
    ),
    "body": Look(_CACTUS),
    "arm": Look(_CACTUS, {"count": 2, "arrangement": "circle", "start": 0.36, "end": 0.54, "jitter": 0.5}),
    "pad": Look(_CACTUS, {"angle": "-14..14", "roll": "-50..50"}),
    "cap": Look(_colours("#c8402a", "#9a2a1a", "#e8903c", roughness=0.4)),
    "gills": Look({**_CREAM, "pattern": "lines", "pattern_colour": "#c9b184"}),
    "ring": Look(_CREAM),
    "volva": Look({**_CREAM, "base_colour": "#a98b60"}),
    "wart": Look(_CREAM, _SPOTS),
    "scale": Look(_colours("#6b4a2e", "#8a6a48", "#4a3020"), {**_SPOTS, "count": 36, "start": 0.15}),
    "shelf": Look(
        _colours("#c07c34", "#54301c", "#fcf0d4", pattern="zones", pattern_colour="#4c2814"),
        {"count": 4, "arrangement": "one-sided", "start": 0.4, "end": 0.85, "jitter": 0.35, "end_scale": 0.7},
    ),
}  # fmt: skip


def _like(name: str, **own: Any) -> Look:
    return _BY_NAME[name]._replace(own={**_BY_NAME[name].own, **own})


# Where a built-in kit's part is not like its namesakes, or is a card that needs an outline.
_BY_KIT = {
    ("mushroom", "stem"): Look({}),
    ("morel", "cap"): Look(_colours("#845426", "#40240e", "#dcbc80", base_reach=0.9), {"slide": -0.04}),
    ("flower", "leaf"): _like("leaf", shapes=["lance", "oval"]),
    ("fern", "leaflet"): Look({**_LEAF, "outline": "feathered"}, {**_PINNATE, "middle_scale": 2.5, "angle": 80}),
    ("grass", "leaf"): Look(_LEAF, {**_TUFT, "count": 9, "spread": 0.06, "angle": "2..12"}, _LEAVES),
    ("grass", "head"): _like("head", outline="ear"),
    ("shrub", "sprig"): _like("sprig", outline="sprig"),
    ("succulent", "stem"): Look(_colours("#6c8858", "#6a5a3c", "#6c8858")),
    ("succulent", "leaf"): Look(
        _colours("#6ca884", "#4c8468", "#d8788c", two_sided=True),
        {"count": 30, "start": 0.15, "end": 0.97, "end_scale": 0.3, "angle": 86, "end_angle": -80, "curl": 30},
    ),
    ("deadwood", "leaf"): Look(
        {**_VEINED, **_colours("#a87434", "#70461e", "#c49448", pattern_colour="#70461e", outline="lobed")},
        _FALLEN,
        _LEAVES,
    ),
    ("deadwood", "twig"): Look(_WOOD, {**_FALLEN, "count": 2}, _ALONG),
    ("deadwood", "end"): Look({**_BY_NAME["end"].own, "width": 0.5}, {"socket": "end"}),
    ("deadwood", "moss"): _like("moss", outline="ragged"),
    ("tree", "stem"): Look(_WOOD, _ALONG),
    ("tree", "leaf"): Look({**_VEINED, "outline": "oak", "width": 1.3, "tint": 0.6, "autumn": 1}, _LEAVES),
    ("tree", "square"): Look({**_LEAF, "outline": "maple"}, _LEAVES),
    ("tree", "leaflet"): Look(_LEAF, {**_PINNATE, "count": 50}),
}  # fmt: skip


def look_of_part(kit: str, part: str, layout: str) -> Look:
    """A part of an artist's own kit is known by a word of its name, or else by having a leaf's layout."""
    if (kit, part) in _BY_KIT:
        return _BY_KIT[kit, part]
    words = "".join(letter if letter.isalpha() else " " for letter in part.lower()).split()
    for word in reversed(words):
        for name in (word, word.removesuffix("s"), word.replace("leaves", "leaf")):
            if name in _BY_NAME:
                return _BY_NAME[name]
    return _BY_NAME["leaf"] if layout == "leaf" else Look({})
