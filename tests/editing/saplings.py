"""Small trees, built as the editor's Add builds them."""

import numpy as np

import plants
from plants.build import Build
from plants.editing import tree_edits


def added(project, kind, on=None):
    document = project._document
    return plants.Project(tree_edits.add_node(document, kind, tree_edits.homes(document)[on] if on else None))


BARE = added(added(plants.Project(), "Branch"), "Branch", "Trunk").set("Limbs.count", 5)
LEAFY = added(BARE, "Foliage", "Limbs").set("Foliage.variants", 1).set("Foliage.pixels", 64)


def grove(project, count=1, **settings):
    root = project._document.output
    return project.add("Seed", count=count, radius=20, min_separation=9, **settings).connect(root, "Seed")


def limbs(project):
    """The numbers of the limbs of each tree that is stored."""
    scene = Build(project._document).scene
    meshes = [mesh for mesh in (scene.fixed, *(pool.prototypes for pool in scene.pools)) if len(mesh)]
    owners = [(mesh, mesh.plants[mesh.faces.firsts]) for mesh in meshes]
    return [set(mesh.face_data["_limb"][own == n].tolist()) for mesh, own in owners for n in np.unique(own)]
