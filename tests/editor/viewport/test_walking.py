"""Walking through a level in the real viewport."""

import numpy as np
from PySide6.QtCore import Qt

from plants.editing import seed_edits
from tests.levels.making import hilly, level


def test_a_walker_keeps_to_the_ground_and_only_what_is_near_is_made(opened):
    hand = opened(
        hilly(level({"density": 2, "draw_distance": 15}, size=1000), size=1000).add_path(
            [(300, 300), (310, 300)]
        )
    )
    project, view = hand.project, hand.view
    project.select("Level")
    assert hand.viewport.points.outlines()
    hand.key("E")
    hand.qtbot.waitUntil(lambda: project.walking and not project.busy, timeout=60_000)
    assert "E leaves" in hand.viewport.plants.hint() and not hand.viewport.points.outlines()
    start, ahead = view.camera.feet, -view.camera.axes[2]
    hand.qtbot.keyClick(view, Qt.Key.Key_W)
    assert (view.camera.feet - start) @ ahead > 0.05 and not hand.viewport.commands["wireframe"].isChecked()
    hand.viewport.walker.step(0, 40)
    eye = view.camera.eye + view.origin
    hand.qtbot.waitUntil(lambda: np.allclose(project.viewpoint, eye, atol=0.1), timeout=60_000)
    assert abs(eye[2] - project.outcome.landscape.ground.drop(eye[None, :2])[0][0] - 1.7) < 0.01
    away = np.linalg.norm(np.array(list(hand.places().values()))[:, :2] - eye[:2], axis=1)
    assert 14 < away.max() <= 15 and abs(len(away) / (2 * np.pi * 15**2) - 1) < 0.1
    ground = project.scene.backdrop.points["colour"]
    project.edit(lambda document: seed_edits.paint(document, "A", [eye], radius=20, density=0), "Paint")
    hand.qtbot.waitUntil(lambda: project.outcome.is_hasty, timeout=60_000)
    assert project.scene.plant_count < len(away) / 4 and project.scene.backdrop.points["colour"] is ground
    hand.qtbot.waitUntil(lambda: not project.outcome.is_hasty, timeout=60_000)
    assert not np.array_equal(project.scene.backdrop.points["colour"], ground)
    with_figure = hand.draft()
    hand.viewport.commands["figure"].trigger()
    assert (np.abs(hand.draft() - with_figure).max(axis=2) > 30).sum() > 100
    hand.key("E")
    assert not view.camera.walking
