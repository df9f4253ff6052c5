"""The ground that a level shows."""

from plants.geometry.model import Geometry
from plants.graph.grounds import marked_as_ground
from plants.levels.area import Area
from plants.levels.cropping import cropped
from plants.levels.landscape import Landscape


def dressed_ground(landscape: Landscape, area: Area) -> Geometry:
    mesh = landscape.ground.mesh
    return marked_as_ground(
        cropped(mesh, area) if landscape.level.area else mesh, landscape.level.export_ground
    )
