"""Damages a saved file at random. Each must open and show, or be refused with a message.

python -m tests.saved.fuzzing SEED COUNT
"""

import json
import random
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from kmeans_gui.document.moment import END, Cursor
from kmeans_gui.document.saved import MANIFEST
from kmeans_gui.document.saved.file import read_saved
from kmeans_gui.document.staging import Stager
from tests.saved.making import ZOOM, members_of, pack, rich_plan, save

ODD = [None, True, -1, 0, 1, 2, 3, 9, 2**31, 2**70, 0.5, 1e308, -1e308, 1e-320, "", "x", "all"]
ODD += ["../x", "\ud800", "spark", "cosine", "jump", "matrix", "remove", "refine", [], [[]], {}]
PATIENCE = 20  # seconds for one file


def places(value):
    for key in range(len(value)) if isinstance(value, list) else value:
        yield value, key
        if isinstance(value[key], list | dict):
            yield from places(value[key])


def scrambled(content, chance):
    content = bytearray(content)
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(content))
        content[at : at + chance.choice([1, 1, 1, 0, 9])] = chance.randbytes(1)
    return bytes(content[: chance.choice([None] * 5 + [chance.randrange(len(content))])])


def damage(whole, path, chance):
    members, way = members_of(whole), chance.random()
    if way < 0.15:
        return path.write_bytes(scrambled(whole.read_bytes(), chance))
    if way < 0.35:
        name = chance.choice(sorted(members))
        return pack(members | {name: scrambled(members[name], chance)}, path)
    manifest = json.loads(members[MANIFEST])
    part = manifest[chance.choice(["plan", "plan", "table", "records"])]
    for _ in range(chance.choice([1, 1, 2])):
        everywhere = list(places(part))
        holder, key = chance.choice(everywhere)
        alike = [other[at] for other, at in everywhere if at == key]
        alike += [each for each in ODD if type(each) is type(holder[key])]
        if chance.random() < 0.1 and len(everywhere) > 50:
            del holder[key]
        else:
            holder[key] = json.loads(json.dumps(chance.choice(chance.choice([ODD, alike, alike]))))
    return pack(members | {MANIFEST: json.dumps(manifest)}, path)


def outcome(path):
    due = time.monotonic() + PATIENCE

    def progress(doing, _fraction):
        assert time.monotonic() < due, doing

    try:
        plan, stager = read_saved(path, progress), Stager()
        for moment in plan.source.moment, END:
            stager.frame(plan, Cursor(moment), progress)
    except ValueError as fault:
        # A message of our own is whole sentences, unlike a library's.
        if not str(fault).endswith(".") or ". " not in str(fault):
            raise
        return "refused"
    return "opened"


def fuzz(folder, seed, count):
    whole, path = save(rich_plan(), folder / "whole.kmeans", zoom=ZOOM), folder / "damaged.kmeans"
    outcomes = Counter()
    for turn in range(count):
        damage(whole, path, random.Random(f"{seed} {turn}"))
        try:
            outcomes[outcome(path)] += 1
        except Exception as fault:
            outcomes[f"{fault!r:.120} at turn {turn}"] += 1
    return outcomes


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(*fuzz(Path(scratch), *map(int, sys.argv[1:])).items(), sep="\n")
