"""What the names in a model file say that its meshes are for: a level of detail, or collision."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from plants.base.detail import HERO
from plants.geometry.tables import Array

BILLBOARD = 100  # the level of a billboard that has no number: after any that has

# A word starts after anything but a letter, or where a capital follows a small letter.
_START = r"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))"
_LEVEL = re.compile(_START + r"(?i:lod)[ _.-]?(\d{1,2}|(?i:hero))(?![\da-z])")
_LEVEL_GROUP = re.compile(_START + r"(?i:lod[ _]?group|lods)(?![a-z])")
_BILLBOARD = re.compile(_START + r"(?i:billboards?|impost[eo]rs?)(?![a-z])")
_UNREAL = re.compile(r"(?:.*[:|])?(?:UCX|UBX|USP|UCP|MCDCX)_(.*)", re.IGNORECASE)
_GODOT_DRAWN = re.compile(r"(.*)(?:[-$]col|[-_$]convcol)[\d._]*", re.IGNORECASE)
_GODOT_UNDRAWN = re.compile(r"(.*)[-_$](?:conv)?colonly[\d._]*", re.IGNORECASE)
_GODOT_UNUSED = re.compile(r".*[-_$](?:noimp|occonly|navmesh)[\d._]*", re.IGNORECASE)
_COLLIDER = re.compile(_START + r"(?i:colliders?|collisions?)(?![a-z])")
_NO_COLLIDER = re.compile(_START + r"(?i:(?:no|non|with|without)[ _.-]?colli)")
# These may as well mean colour or column, so they count only beside a mesh of the rest of the name.
_ABBREVIATED = re.compile(r"coll?_(.+)|(.+)[ _.]coll?[\d._]*", re.IGNORECASE)
COPY_NUMBER = re.compile(r"(?:\.\d{3,})+$| \(\d+\)$")  # Blender's and Unity's
_SEPARATORS = " _.-:|"


@dataclass(frozen=True)
class TreeNode:
    name: str
    parent: int  # an earlier node's number, or -1
    world: Array  # (4, 4), to metres and Z up
    kind: str  # "mesh", "bone", "empty" or "other"
    alias: str = (
        ""  # a name that says what the file says in another way, as `Tree_LOD1` for an LODNode's child
    )

    @property
    def label(self) -> str:
        return self.alias or self.name


@dataclass(frozen=True)
class Role:
    family: str  # in lower case: what it is a level of, or the collider of
    level: int | None = None
    drawn: bool = True  # at the usual levels
    collides: bool = False


def is_collider(name: str) -> bool:
    return _collision_role(name, set(), by_word=True) is not None


def is_marked(name: str) -> bool:
    """Whether a name by itself belongs to a level, a group of levels or a collider."""
    return bool(_LEVEL.search(name) or _LEVEL_GROUP.search(name) or is_collider(name))


def tree_roles(nodes: Sequence[TreeNode]) -> list[Role]:
    """Each node's role, from its own name and those above it. Some mesh is always drawn."""
    for by_word in (True, False):
        roles = _inherited_roles(nodes, by_word)
        if any(role.drawn for node, role in zip(nodes, roles, strict=True) if node.kind == "mesh"):
            return _with_billboards(nodes, roles)
    return [replace(role, drawn=True, level=None if role.level == HERO else role.level) for role in roles]


def meshes_below(nodes: Sequence[TreeNode], counted: Iterable[bool]) -> list[int]:
    """How many of the counted nodes are at or under each node."""
    counts = list(map(int, counted))
    for number in reversed(range(len(nodes))):
        if nodes[number].parent >= 0:
            counts[nodes[number].parent] += counts[number]
    return counts


def _inherited_roles(nodes: Sequence[TreeNode], by_word: bool) -> list[Role]:
    own = [_level_role(node.label) for node in nodes]
    families = {role.family for role in own}
    below = meshes_below(nodes, (node.kind == "mesh" for node in nodes))
    total = sum(node.kind == "mesh" for node in nodes)
    roles: list[Role] = []
    for node, role, meshes in zip(nodes, own, below, strict=True):
        above = roles[node.parent] if node.parent >= 0 else Role("")
        if node.kind != "mesh" and meshes == total:  # a wrapper, often named after the file
            role = Role(role.family)
        elif not above.drawn and nodes[node.parent].kind != "mesh":
            role = above
        else:
            if above.level is not None and role.level in (None, above.level):
                role = Role(above.family, above.level, drawn=above.level != HERO)
            if found := _collision_role(node.label, families, by_word):
                role = replace(found, level=role.level)
        roles.append(role)
    return roles


def _level_role(name: str) -> Role:
    """`Tree_LOD1_Leaves` and `LOD1_Tree` are both of the family `tree`, and `Tree_LOD1.001` of `tree.001`."""
    if not (match := _LEVEL.search(name)):
        return Role(name.casefold())
    before, after = name[: match.start()].rstrip(_SEPARATORS), name[match.end() :]
    copy = COPY_NUMBER.search(after)
    family = before + (copy[0] if copy else "") if before else after.lstrip(_SEPARATORS)
    if not match[1].isdigit():
        return Role(family.casefold(), HERO, drawn=False)
    return Role(family.casefold(), int(match[1]))


def _collision_role(name: str, families: set[str], by_word: bool) -> Role | None:
    if match := _UNREAL.fullmatch(name) or _GODOT_UNDRAWN.fullmatch(name):
        return Role(_level_role(match[1]).family, drawn=False, collides=True)
    if match := _GODOT_DRAWN.fullmatch(name):
        return Role(_level_role(match[1]).family, collides=True)
    if _GODOT_UNUSED.fullmatch(name):
        return Role("", drawn=False)
    if by_word and (match := _COLLIDER.search(name)) and not _NO_COLLIDER.search(name):
        return Role(_rest_of(match), drawn=False, collides=True)
    if (match := _ABBREVIATED.fullmatch(name)) and (family := (match[1] or match[2]).casefold()) in families:
        return Role(family, drawn=False, collides=True)
    return None


def _with_billboards(nodes: Sequence[TreeNode], roles: list[Role]) -> list[Role]:
    """`Tree_Billboard` is the last level of a `Tree`. With no tree, it is a mesh like any other."""
    matches = [_BILLBOARD.search(node.label) for node in nodes]
    meshes = [r for n, r, found in zip(nodes, roles, matches, strict=True) if n.kind == "mesh" and not found]
    families = {role.family for role in meshes if role.drawn}
    numbered = {role.family for role in meshes if role.level is not None}
    marked: list[Role] = []
    for node, role, match in zip(nodes, roles, matches, strict=True):
        if role.drawn and role.level is None:
            if node.parent >= 0 and marked[node.parent].level == BILLBOARD:
                role = marked[node.parent]
            elif match and ((of := _rest_of(match)) in families or any(f.startswith(of) for f in numbered)):
                role = Role(of, BILLBOARD)
        marked.append(role)
    return marked


def _rest_of(word: re.Match[str]) -> str:
    """The family that a name gives before a word, or else after it."""
    before, after = word.string[: word.start()], COPY_NUMBER.sub("", word.string[word.end() :])
    return _level_role(before.strip(_SEPARATORS) or after.strip(_SEPARATORS)).family
