"""Remakes every picture in the README and the docs, with the product itself. Needs no screen."""

import os
import tempfile
from pathlib import Path

PICTURES = Path(__file__).with_name("pictures")
SIZE = 1280, 780
# The actions, by name, that lead to each picture of the window.
SCENES = {
    "window": ["iterate", "iterate", "step", "step"],
    "study": ["study"],
    "exploring": ["sample:penguins", "finish", "refine", "explore"],
}


def photograph(name, actions):
    from PySide6.QtWidgets import QApplication

    import kmeans_gui

    window = kmeans_gui.show(block=False, animate=False)
    window.resize(*SIZE)
    for action in ["theme:light", *actions]:
        window.commands[action].trigger()
        while window.busy:
            QApplication.processEvents()
    window.grab().save(str(PICTURES / f"{name}.png"))
    window.shut()


def film():
    from kmeans_gui.document.moment import END, Cursor
    from kmeans_gui.document.plan import Plan
    from kmeans_gui.export.figures.writing import write_run_figure
    from kmeans_gui.progress import silent

    write_run_figure(Plan.opening(), Cursor(END), PICTURES / "run.gif", silent)


if __name__ == "__main__":
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    PICTURES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(XDG_CONFIG_HOME=folder, XDG_DATA_HOME=folder)  # not the user's own
        for name, actions in SCENES.items():
            photograph(name, actions)
    film()
