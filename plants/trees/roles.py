"""Which of a Branch's settings do nothing in its role, as a trunk or as limbs."""

from dataclasses import fields

from plants.graph import wiring
from plants.graph.document import Document, NodeData
from plants.trees.bark_settings import BarkSettings
from plants.trees.settings import SproutSettings, TrunkSettings, WoodColourSettings


def _names(*groups: type) -> list[str]:
    return [field.name for group in groups for field in fields(group)]


_ONLY_LIMBS = (*_names(SproutSettings), "length", "profile", "thickness", "stubs", "own_bark")
_ONLY_TRUNKS = (*_names(TrunkSettings), "young_scale")
_BARK = tuple(name for name in _names(BarkSettings, WoodColourSettings) if name != "own_bark")
_REPLACED = {"path": ("height", "trunks", "lean"), "crown": ("envelope", "crown_width", "crown_base")}


def idle_settings(node: NodeData, document: Document) -> dict[str, str]:
    """Each, with why. A Branch that is wired into several places may have both roles."""
    on_wood = {host.declaration.is_wood for host in wiring.hosts(document, node.name)}
    if True not in on_wood:
        wired = {n: f"while it has a {slot}" for slot in node.inputs for n in _REPLACED.get(slot, ())}
        return wired | dict.fromkeys(_ONLY_LIMBS, "on a trunk")
    if False in on_wood or any(parent.declaration.scatters for parent in document.parents(node.name)):
        return {}
    borrowed = dict.fromkeys(() if node.value("own_bark") else _BARK, "while own_bark is off")
    return borrowed | dict.fromkeys(_ONLY_TRUNKS, "on another Branch")
