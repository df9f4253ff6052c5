"""The picture of the kit panel in docs/kits.md: `python -m scripts.kit_picture`."""

import os
import tempfile
from pathlib import Path

from PIL import Image
from PySide6.QtTest import QTest

import plants
from editor.application import start
from editor.kitpanel import KitPanel
from plants.kitbash.importing import shapes
from plants.kitbash.importing.sockets import aimed
from plants.kitbash.kit import Socket, read_kit

PICTURE = Path(__file__).resolve().parent.parent / "docs" / "pictures" / "kit-panel.jpg"


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(QT_QPA_PLATFORM="offscreen", SPORELING_HOME=home)
        model, kit = Path(home, "porcini.glb"), Path(home, "kits", "woodland")
        project = plants.load("porcini").set("Seed.count", 1).set("Controls.age", 0.6)
        plants.generate(project.set("Seed.radius", 0.001).set("Seed.tilt", 0)).export(model)
        plants.add_to_kit(model, kit, "mushroom")
        base, tip = read_kit(kit).parts["mushroom"].shapes["porcini"].sockets
        perch = aimed(Socket("snail", tip.position), (0.4, 0, 1))
        shapes.set_sockets(kit, "mushroom", "porcini", [perch, base])
        application = start()
        panel = KitPanel()
        panel.resize(1060, 560)
        panel.show()
        while panel.editor.view.frame is None or panel.editor.view.frames.busy:
            QTest.qWait(50)
        panel.grab().save(f"{home}/panel.png")
        PICTURE.parent.mkdir(parents=True, exist_ok=True)
        with Image.open(f"{home}/panel.png") as picture:
            picture.convert("RGB").save(PICTURE, quality=88, optimize=True)
        panel.close()
        application.quit()


if __name__ == "__main__":
    main()
