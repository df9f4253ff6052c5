"""The Randomise range of one setting."""

from __future__ import annotations

import colorsys
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from plants.base.errors import SporelingError, quoted, unknown
from plants.geometry import hashing
from plants.geometry.colour import from_hex, to_hex
from plants.graph.parsing import parse
from plants.graph.settings import Setting
from plants.graph.values import Range, Value, to_json

_KEYS = ("between", "spread", "from", "pick", "jitter", "with")
_SHARE = Setting("number", 0.0, "", low=0, high=1)
_COUNT = Setting("integer", 1, "", low=0, high=1000)


@dataclass(frozen=True)
class RandomRange:
    """Either `between`, or `options`. In a file: `"0.8..1.2"`, or an object with the keys in `_KEYS`."""

    between: Value = None  # a Range or a number; for a vector, three of them
    spread: float = 0.0  # the drawn number becomes a per-plant range, this share to either side
    options: tuple[Value, ...] = ()  # values, or further `RandomRange`s, of which one is drawn
    pick: Value = None  # for a list of names: how many of the options to tick, a Range or a number
    jitter: float = 0.0  # for a colour: how far it may stray from the option
    link: str = ""  # settings with the same link draw the same chance, so that they suit each other

    def draw(self, setting: Setting, seed: int, own: str) -> Value:
        """The value for one roll. `own` tells this setting from all others."""
        chance = float(hashing.uniform(seed, f"link {self.link}" if self.link else own)[0])
        if self.between is not None and setting.type == "vector":
            return tuple(self._number(setting, axis, chance) for axis in self.between)
        if self.between is not None:
            return self._number(setting, self.between, chance)
        if self.pick is not None:
            ranked = sorted(self.options, key=lambda name: hashing.uniform(seed, own, name)[0])
            return tuple(sorted(ranked[: self._number(_COUNT, self.pick, chance)]))
        option = self.options[int(chance * len(self.options))]
        value = option.draw(setting, seed, f"{own}/") if isinstance(option, RandomRange) else option
        if self.jitter and setting.type == "colour":
            stray = hashing.signed(seed, self.link or own, "jitter", np.arange(3)) * self.jitter
            hue, saturation, brightness = colorsys.rgb_to_hsv(*from_hex(value))
            saturation, brightness = np.clip((saturation, brightness) * (1 + stray[1:]), 0, 1)
            return to_hex(colorsys.hsv_to_rgb((hue + stray[0] * 0.12) % 1, saturation, brightness))
        return value

    def _number(self, setting: Setting, span: Value, chance: float) -> Value:
        low, high = (span.low, span.high) if isinstance(span, Range) else (span, span)
        whole = setting.type == "integer"
        middle = low + int(chance * (high - low + 1)) if whole else low + chance * (high - low)
        ends = [middle + side * self.spread * abs(middle) for side in (-1, 1)]
        tidy = [round(end) if whole else float(f"{end:.4g}") for end in ends]
        if not self.spread:
            tidy = [min(max(end, low), high) for end in tidy]
        return parse(
            replace(setting, type="integer" if whole else "number"), np.clip(tidy, setting.low, setting.high)
        )


def parse_random_range(setting: Setting, raw: Any, depth: int = 0) -> RandomRange:
    """A Randomise range from a `RandomRange`, a file's JSON, or typed text."""
    if isinstance(raw, RandomRange):
        raw = random_range_to_json(raw)
    if not isinstance(raw, dict):
        ranged = setting.is_numeric or setting.type == "vector"
        raw = {"between": raw} if ranged else {"from": raw}
    for key in raw:
        if key not in _KEYS:
            raise unknown("key in a Randomise range", key, _KEYS)
    if ("between" in raw) == ("from" in raw) or depth > 4 or setting.type in ("file", "records", "source"):
        raise SporelingError('a Randomise range needs either "between" or "from", and cannot choose files.')
    vary = RandomRange(
        spread=_plain(parse(_SHARE, raw.get("spread", 0)), float),
        jitter=_plain(parse(_SHARE, raw.get("jitter", 0)), float),
        link=str(raw.get("with", "")),
    )
    if "between" in raw:
        return replace(vary, between=_plain(parse(setting, raw["between"]), int, float, Range))
    options = raw["from"]
    if isinstance(options, str):
        options = [word.strip() for word in options.split(",") if word.strip()]
    if not isinstance(options, list | tuple) or not options:
        raise SporelingError("a Randomise range needs a list of at least one value to draw from.")
    if setting.type == "names" and all(isinstance(option, str) for option in options):
        pick = _plain(parse(_COUNT, raw.get("pick", "1..3")), int, Range)
        return replace(vary, options=parse(setting, options), pick=pick)
    parsed = (
        parse_random_range(setting, o, depth + 1) if isinstance(o, dict) else parse(setting, o)
        for o in options
    )
    return replace(vary, options=tuple(parsed))


def _plain(value: Value, *allowed: type) -> Value:
    if (
        not all(isinstance(item, allowed) for item in (value if isinstance(value, tuple) else [value]))
        or value == ()
    ):
        raise SporelingError(
            f"{quoted(str(value))} cannot be part of a Randomise range: it needs plain numbers."
        )
    return value


def random_range_to_json(vary: RandomRange) -> Any:
    options = [random_range_to_json(o) if isinstance(o, RandomRange) else to_json(o) for o in vary.options]
    values = (
        to_json(vary.between),
        vary.spread or None,
        options or None,
        to_json(vary.pick),
        vary.jitter or None,
    )
    return {
        key: value
        for key, value in zip(_KEYS, (*values, vary.link or None), strict=True)
        if value is not None
    }
