"""A Randomise range as a few plain fields, however many alternatives a template has nested in it."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from plants.graph.parsing import parse
from plants.graph.random_range import RandomRange, parse_random_range, random_range_to_json
from plants.graph.settings import Setting
from plants.graph.values import Expression, Range, Value, to_json, to_text

from .checklist import ALL
from .sliders import Track, ends_of


def first_range(setting: Setting, value: Value, options: tuple[str, ...]) -> Any:
    """A range to start from, round the present value."""
    if setting.type == "vector":
        axis = replace(setting, type="number", default=0.0)
        return [first_range(axis, part, ()) if part else 0 for part in value]
    if setting.is_numeric:
        plain = setting.default if isinstance(value, Expression) else value
        plain = max(setting.low, 0) if isinstance(plain, Expression) else plain
        track, ends = Track.of(setting, plain), ends_of(plain)
        places = (max(track.place(ends[0]) - 0.15, 0), min(track.place(ends[-1]) + 0.15, 1))
        return str(Range(*map(track.value, places)))
    if setting.type == "names":
        return {"from": list(options if ALL in value or not value else value), "pick": "1..3"}
    offered = {"toggle": [True, False], "choice": list(setting.choices)}.get(setting.type, [to_json(value)])
    return {"from": offered, "jitter": 0.2 if setting.type == "colour" else 0}


def _nested_ranges(random_range: RandomRange) -> Iterator[RandomRange]:
    yield random_range
    for option in random_range.options:
        if isinstance(option, RandomRange):
            yield from _nested_ranges(option)


def _outcomes(setting: Setting, random_range: RandomRange) -> tuple[Value, ...]:
    """Each different value, span or name that it can draw."""
    found: list[Value] = []
    for level in _nested_ranges(random_range):
        for option in level.options or (level.between,):
            if not isinstance(option, RandomRange):
                found += option if setting.type == "names" and isinstance(option, tuple) else [option]
    return tuple(dict.fromkeys(found))


def _map_range(random_range: RandomRange, change: Callable[[Value], Value]) -> RandomRange:
    options = tuple(
        _map_range(o, change) if isinstance(o, RandomRange) else change(o) for o in random_range.options
    )
    return replace(
        random_range,
        options=options,
        between=None if random_range.between is None else change(random_range.between),
    )


def as_text(random_range: RandomRange) -> dict[str, Value]:
    return {"text": json.dumps(random_range_to_json(random_range), ensure_ascii=False)}


def overview(setting: Setting, random_range: RandomRange) -> dict[str, Value]:
    """What to show, by the key that a project file gives it."""
    outcomes = _outcomes(setting, random_range)
    if random_range.between is not None:
        fields = {"between": random_range.between, "spread": random_range.spread}
    elif setting.is_numeric and not any(isinstance(outcome, Expression) for outcome in outcomes):
        ends = [end for outcome in outcomes for end in ends_of(outcome)]
        fields = {"between": Range(min(ends), max(ends))}
    elif setting.type == "colour":
        fields = {"from": outcomes, "jitter": max(level.jitter for level in _nested_ranges(random_range))}
    elif setting.type == "names":
        picks = (level.pick for level in _nested_ranges(random_range) if level.pick is not None)
        fields = {"from": outcomes, "pick": next(picks, Range(1, 2))}
    elif setting.type in ("toggle", "choice"):
        fields = {"from": tuple(map(to_text, outcomes))}
    else:
        return as_text(random_range)
    return {**fields, "with": random_range.link}


def describe_range(setting: Setting, random_range: RandomRange) -> str:
    fields = overview(setting, random_range)
    if "between" in fields:
        return f"a value within {to_text(fields['between'])}"
    return f"from {len(_outcomes(setting, random_range))} choices"


def with_field(setting: Setting, random_range: RandomRange, key: str, value: Value) -> RandomRange:
    """With one field of its overview changed. Alternatives keep their places where they can, and so their links."""
    if key == "text":
        try:
            return parse_random_range(setting, json.loads(value))
        except (ValueError, RecursionError):
            return parse_random_range(setting, value)
    fields = overview(setting, random_range)
    if key == "with":
        return replace(random_range, link=value.strip())
    if key == "between" and random_range.options and fields[key].low < fields[key].high:
        return _rescale_range(setting, random_range, fields[key], parse_random_range(setting, value).between)
    if key == "from" and setting.type == "colour" and len(value) == len(fields[key]):
        return _map_range(random_range, dict(zip(fields[key], value, strict=True)).__getitem__)
    if key == "jitter" and len(list(_nested_ranges(random_range))) == 1:
        fields["from"] = random_range.options
    return parse_random_range(setting, {name: to_json(each) for name, each in {**fields, key: value}.items()})


def _rescale_range(
    setting: Setting, random_range: RandomRange, old: Range, new: float | Range
) -> RandomRange:
    low, high = ends_of(new)[0], ends_of(new)[-1]

    def stretch(span: float | Range) -> Value:
        ends = [low + (end - old.low) / (old.high - old.low) * (high - low) for end in ends_of(span)]
        tidy = [
            round(end) if setting.type == "integer" else min(max(float(f"{end:.6g}"), low), high)
            for end in ends
        ]
        return parse(setting, (tidy[0], tidy[-1]))

    return _map_range(random_range, stretch)
