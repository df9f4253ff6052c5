"""A scene to try a package in: the viewport's sun and sky, and someone to walk about."""

import numpy as np

from plants.base.times_of_day import DAY
from plants.export.package import Group, Package
from plants.export.packages.godot.resources import Link, Node, Numbers, Resource
from plants.export.squares import Square
from plants.geometry.colour import to_srgb
from plants.geometry.tables import Array
from plants.render.camera import axes
from plants.render.lighting import SKIES

WALKER_SCRIPT = Link("Script", "scripts/walker.gd")
_TO_GODOT = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])
_MEADOW = (0.09, 0.15, 0.04)  # linear: what lies beyond the level's edge
_SMALL = 24.0  # metres across. The walker starts outside what is smaller, and in the middle of what is larger


class Survey:
    """Finds where the walker can start, from the plants as they go by."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self._corners = [np.zeros((0, 3))]
        self._solid = [np.zeros((0, 3))]
        self._feet: list[float] = []
        for piece in package.scenery:
            if len(points := piece.levels[0]().positions):
                self._corners.append(np.array([points.min(axis=0), points.max(axis=0)]) + piece.origin)
                self._feet.append(self._corners[-1][0, 2])

    def add(self, group: Group, block: Square) -> None:
        places = block.plants["position"]
        reach = max(np.abs([each.low, each.high]).max() for each in group.variants) * group.usual_scale
        self._corners.append(np.array([places.min(axis=0) - reach, places.max(axis=0) + reach]))
        self._feet.append(places[:, 2].min())
        is_solid = np.array([each.piece.collider is not None for each in group.variants])
        self._solid.append(places[is_solid[block.plants["variant"]]])

    @property
    def floor(self) -> float:
        return float(min(self._feet, default=0))

    def start(self) -> tuple[Array, float]:
        """A place above everything, and how far the walker may drop from it."""
        corners = np.concatenate(self._corners)
        low, high = (corners.min(axis=0), corners.max(axis=0)) if len(corners) else np.zeros((2, 3))
        place, solid = (low + high) / 2, np.concatenate(self._solid)
        if (high - low)[:2].max() < _SMALL:
            place[1] = low[1] - 2.5
        elif len(near := solid[np.abs(solid - place)[:, :2].max(axis=1) < _SMALL, :2]):
            spots = place[:2] + np.mgrid[-8:9:2, -8:9:2].reshape(2, -1).T
            place[:2] = spots[np.linalg.norm(spots[:, None] - near, axis=2).min(axis=1).argmax()]
        place[2] = high[2] + 1
        return place, float(place[2] - self.floor)


def walk_scene(package: Package, level: Node, survey: Survey) -> Node:
    start, drop = survey.start()
    has_ground = package.ground_detail is not None
    flying = has_ground and not package.options.colliders
    capsule = Resource("CapsuleShape3D", {"radius": 0.3, "height": 1.8})
    walker = Node(
        "Walker",
        "CharacterBody3D",
        {
            "position": Numbers("Vector3", _TO_GODOT @ start),
            "script": WALKER_SCRIPT,
            "drop": round(drop, 2),
            "flying": flying,
        },
        [
            Node(
                "Shape", "CollisionShape3D", {"position": Numbers("Vector3", (0, 0.9, 0)), "shape": capsule}
            ),
            Node(
                "Eye", "Camera3D", {"position": Numbers("Vector3", (0, 1.7, 0)), "fov": 50.0, "current": True}
            ),
        ],
    )
    # Under a level this only catches a walker who steps off its edge.
    floor = [Node("Shape", "CollisionShape3D", {"shape": Resource("WorldBoundaryShape3D")})]
    if not has_ground:
        paint = Resource("StandardMaterial3D", {"albedo_color": Numbers("Color", (0.33, 0.36, 0.22, 1))})
        plane = Resource("PlaneMesh", {"material": paint, "size": Numbers("Vector2", (4000, 4000))})
        floor.append(Node("Plane", "MeshInstance3D", {"cast_shadow": 0, "mesh": plane}))
    height = {"position": Numbers("Vector3", (0, survey.floor - 0.01, 0))}
    return Node(
        "Walk",
        "Node3D",
        children=[level, _sun(), _sky(), walker, Node("Floor", "StaticBody3D", height, floor)],
    )


def _sun() -> Node:
    light = SKIES[DAY].light
    turn = _TO_GODOT @ axes(-light.sun_to_the_left, light.sun_height).T
    properties = {
        "transform": Numbers("Transform3D", [*turn.ravel().round(5), 0, 0, 0]),
        "light_color": _colour(np.divide(light.sun, max(light.sun))),
        # Godot clips the highlights that the viewport rolls off.
        "light_energy": round(0.85 * max(light.sun), 2),
        "shadow_enabled": True,
        "directional_shadow_mode": 1,  # two splits
        "directional_shadow_split_1": 0.2,
        "directional_shadow_max_distance": 120.0,
    }
    return Node("Sun", "DirectionalLight3D", properties)


def _sky() -> Node:
    sky = SKIES[DAY]
    colours: dict[str, Array | tuple[float, ...]] = {
        "sky_top_color": sky.zenith,
        "sky_horizon_color": sky.horizon,
        "ground_bottom_color": _MEADOW,
        "ground_horizon_color": np.average([_MEADOW, sky.horizon], axis=0, weights=(2, 1)),
    }
    paint = Resource("ProceduralSkyMaterial", {name: _colour(each) for name, each in colours.items()})
    properties = {
        "background_mode": 2,  # the sky
        "sky": Resource("Sky", {"sky_material": paint}),
        "ambient_light_source": 2,  # a colour
        "ambient_light_color": _colour(
            # Leaves and petals mostly face the sky.
            np.array([sky.light.sky, sky.light.bounce, sky.light.lamp]).T @ (0.85, 0.15, 0.3)
        ),
        "fog_enabled": True,
        "fog_light_color": _colour(0.85 * np.array(sky.horizon)),
        "fog_density": 0.0016,
        "fog_sky_affect": 0.0,
    }
    return Node("Sky", "WorldEnvironment", {"environment": Resource("Environment", properties)})


def _colour(linear: Array | tuple[float, ...]) -> Numbers:
    return Numbers("Color", [*to_srgb(np.array(linear)).round(3), 1])
