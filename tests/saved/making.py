"""What the tests of saved work and of exported tables share."""

import csv
import io
import json
import zipfile
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import numpy as np

from engine.magnets import Magnets
from engine.settings import Settings
from kmeans_gui.cli import main
from kmeans_gui.data.options import Preparation
from kmeans_gui.document.legend import Key
from kmeans_gui.document.moment import Cursor, Moment
from kmeans_gui.document.plan import Edit, Pin, Plan, Recipe
from kmeans_gui.document.saved import MANIFEST
from kmeans_gui.document.saved.file import write_saved
from kmeans_gui.document.saved.gathering import gathered, workshop_after
from kmeans_gui.document.selection import Selection
from kmeans_gui.document.sources import PastedSource
from kmeans_gui.document.staging import Stager
from kmeans_gui.document.viewing import Viewpoint
from kmeans_gui.progress import silent

PENGUINS = Path(str(files("kmeans_gui.assets") / "samples" / "penguins.csv"))
SHOPS = """\
code,town,a<b & $c$,_y,z
0042,Åre,1.50,100,3
0043,"=1+1",2.0,120,4
0044,"Say ""hi"", all",1.0,110,5
0045,東京,NA,500,4
0046,Bath,8.0,900,3
0047,Cork,9.0,950,4
0048,Graz,8.5,1000,5
0049,Lund,5.0,400,9
0050,Oslo,5.5,450,8
"""
MIDWAY = Moment.of("move", 2)
ZOOM = (0.0, 50.0, 10.0, 1100.0)


def command(*arguments):
    """The exit status, the output and the messages."""
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        status = main(list(map(str, arguments)))
    return status, out.getvalue(), err.getvalue()


def result_of(*arguments):
    status, out, err = command("run", *arguments, "--json")
    assert status == 0, err
    return json.loads(out)


def refusal(*arguments):
    status, out, err = command(*arguments)
    assert (status, out) == (2, "")
    return err


def rows_of(path, delimiter=","):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter))


def rich_plan():
    """One with something in every field."""
    start = Magnets.of([[1, 100, 3], [2, 120, 4], [9, 950, 4]])
    edits = (Edit("drag", Moment.of("assign", 0), 1, (5.0, 420.0, 8.0)),)
    edited = Recipe(Settings(), start, edits, (Key(2, "#123456", "=Middling"),))
    other = Recipe(Settings(k=3, metric="manhattan", update="median", init="farthest", seed=7))
    return Plan(
        PastedSource(SHOPS),
        Preparation(("a<b & $c$", "_y", "z"), "range"),
        (other, edited),
        1,
        (Pin(Recipe(Settings(k=2)), Preparation(scale="none", fill=True)),),
        frozenset({"pulls", "shapes"}),
        Viewpoint("columns", columns=("a<b & $c$", "_y")),
        "town",
        Selection.of_rows(np.arange(9) % 4 == 0),
        log_cost=True,
    )


def frame_of(plan, moment):
    return Stager().frame(plan, Cursor(moment), silent)


def save(plan, path, moment=MIDWAY, zoom=None):
    write_saved(gathered(plan, moment, zoom, workshop_after(None), silent), path)
    return path


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def pack(members, path, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def altered(path, alter):
    """The file, after a function has changed its manifest in place."""
    members = members_of(path)
    manifest = json.loads(members[MANIFEST])
    alter(manifest)
    return pack(members | {MANIFEST: json.dumps(manifest)}, path)


def but_for_its_data(plan):
    return replace(plan, source=None, selection=plan.selection and plan.selection.rows.tolist())
