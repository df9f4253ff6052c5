"""Writes docs/nodes.md from the node declarations: `python -m scripts.node_reference`."""

from itertools import groupby
from pathlib import Path
from typing import Any

from plants import catalogue
from plants.graph.settings import LARGEST

PAGE = Path(__file__).resolve().parent.parent / "docs" / "nodes.md"
_HEAD = """# Node reference

Made from the declarations by `python -m scripts.node_reference`. `sporeling nodes KIND` prints the same.

Any number may be a range such as `0.8..1.2`, or a [formula](modelling.md). A setting marked ✱ is worked out
afresh for each plant, leaf, point or face.
"""


def _values(setting: dict[str, Any]) -> str:
    if "choices" in setting:
        return ", ".join(setting["choices"])
    if "low" not in setting:
        return str(setting["type"])
    limits = (
        "any" if (setting["low"], setting["high"]) == (-LARGEST, LARGEST) else "{low:,.10g} to {high:,.10g}"
    )
    kind = {"vector": "x, y, z: ", "integer": "whole: "}.get(setting["type"], "")
    return f"{kind}{limits.format(**setting)} {setting['unit']}".strip()


def _default(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list):
        return ("; " if value and isinstance(value[0], list) else ", ").join(map(_default, value))
    return f"{value:g}" if isinstance(value, float) else str(value)


def _section(kind: dict[str, Any]) -> list[str]:
    lines = [f"### {kind['name']}", "", kind["help"], ""]
    if kind["inputs"]:
        lines += [f"- Input `{i['name']}`{' (several)' * i['many']}: {i['help']}" for i in kind["inputs"]] + [
            ""
        ]
    if kind["settings"]:
        lines += ["| setting | default | values | what it does |", "|---|---|---|---|"]
        for setting in kind["settings"]:
            default = _default(setting["default"])
            when = [
                f" Only with `{k}` {', '.join(map(_default, v))}." for k, v in setting.get("when", {}).items()
            ]
            if other := setting.get("replaced_by"):
                when.append(f" Only with no `{other}`.")
            name = f"`{setting['name']}`{' ✱' * setting.get('varies', False)}"
            cells = (name, default and f"`{default}`", _values(setting), setting["help"] + "".join(when))
            lines.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
        lines.append("")
    return lines


def page() -> str:
    contents, body = [], []
    for category, group in groupby(catalogue.nodes(), lambda kind: kind["category"]):
        kinds = list(group)
        links = (f"[{kind['name']}](#{kind['name'].lower().replace(' ', '-')})" for kind in kinds)
        contents.append(f"- **{category}:** {', '.join(links)}")
        body += [f"## {category} nodes", "", *(line for kind in kinds for line in _section(kind))]
    return "\n".join([_HEAD, *contents, "", *body])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
