"""Damages a file of each format at random. Each must give points, or be refused with a message.

The files are read in a child process, under a cap on memory and time, since a parser may abort.

python -m tests.data.fuzzing SEED COUNT
"""

import faulthandler
import gzip
import io
import multiprocessing
import random
import re
import sys
import tempfile
import warnings
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl
import psutil
from PIL import Image

from kmeans_gui.data.dataset import Preparation, prepare
from kmeans_gui.data.errors import DataError
from kmeans_gui.data.options import ReadOptions
from kmeans_gui.data.read import read_table
from kmeans_gui.data.table import pages_of
from kmeans_gui.progress import silent
from tests.data.test_delimited import RESAVED
from tests.data.test_formats import COLUMNS, FILES, written

MOST_MEMORY, PATIENCE = 3_000_000_000, 20  # bytes of address space; seconds for one file
WORDS = [*"\n\r,;\t|\"'#%.-e0{}[]:\\é\0 ", "\n\n", "NA", "Total", "null", "1,234", "1e999", "$"]
NUMBERS = ["0", "-1", "70000", "999999999", "1e308", "-1e308", "1e-320", "9" * 30, "1.234", ""]
OPTIONS = [{"header": 0}, {"header": 2}, {"decimal": ","}, {"sheet": "2"}, {"encoding": "cp1252"}]
OPTIONS += [{"separator": mark} for mark in ",; \t"] + [{}] * 20


def whole_files():
    """By format, so that each gets a like share of the turns."""
    picture = Image.fromarray(np.arange(72, dtype=np.uint8).reshape(4, 6, 3))
    nested = pl.DataFrame(COLUMNS).with_columns(v=pl.concat_list("x", "y"), at=pl.struct("x"))
    found = {
        "text": list(RESAVED.values()),
        "npy": [written(lambda file: np.save(file, np.eye(4)))],
        "Parquet": [written(lambda file: nested.write_parquet(file, compression="uncompressed"))],
        "picture": [
            written(lambda file, kind=kind: picture.save(file, kind))
            for kind in ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP")
        ],
    }
    for name, content in FILES.items():
        kind = next((each for each in ("JSON", "ARFF") if each in name), name.split()[0])
        found.setdefault(kind, []).append(content)
    return found | {"more text": found["text"]}


def scrambled(content, chance):
    for _ in range(chance.choice([1, 1, 2, 4, 8])):
        at, way = chance.randrange(len(content) + 1), chance.random()
        end = at + chance.randint(0, 5)
        if way < 0.3:
            end, put = at + 1, chance.choice([chance.randbytes(1), b"\xff", b"\x7f", b"\0"])
        elif way < 0.55 and (numbers := list(re.finditer(rb"[0-9.]+", content))):
            (at, end), put = chance.choice(numbers).span(), chance.choice(NUMBERS).encode()
        elif way < 0.65:
            put = content[chance.randrange(at + 1) : at] * chance.choice([1, 2, 30])
        elif way < 0.7:
            end, put = chance.choice([len(content), at + 40]), b""
        else:
            put = chance.choice(WORDS).encode()
        content = content[:at] + put + content[end:]
    return content


def damaged(content, chance):
    """Mostly inside any packing, whose checksum would otherwise catch it all."""
    content = content.encode() if isinstance(content, str) else content
    if chance.random() < 0.15:
        return scrambled(content, chance)
    if content.startswith(b"\x1f\x8b"):
        return gzip.compress(scrambled(gzip.decompress(content), chance))
    if not content.startswith(b"PK"):
        if b"\0" not in content or chance.random() < 0.3:
            return scrambled(content, chance)
        changed = bytearray(content)  # in place, since a binary format is full of offsets
        for _ in range(chance.randint(1, 6)):
            changed[chance.randrange(len(changed))] = chance.choice([0, 255, chance.randrange(256)])
        return bytes(changed)
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as whole, zipfile.ZipFile(file, "w") as archive:
        names = whole.namelist()
        chosen = chance.choice(names + 9 * [n for n in names if re.search("sheet|content", n)])
        for name in names:
            part = whole.read(name)
            archive.writestr(name, scrambled(part, chance) if name == chosen else part)
    return file.getvalue()


def outcome(path, chance):
    try:
        table = read_table(path, ReadOptions(**chance.choice(OPTIONS)))
        for rows, page in pages_of(table.columns, table.rows, "", silent):
            assert {len(cells) for cells in page} == {len(rows)}
        points = prepare(table, Preparation(fill=chance.random() < 0.3)).points
    except DataError:
        return "refused"
    assert points.size and np.isfinite(points).all()
    return "read"


def serve(path, seed, turns, pipe):
    if hasattr(psutil, "RLIMIT_AS"):
        psutil.Process().rlimit(psutil.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    warnings.simplefilter("error", RuntimeWarning)
    warnings.simplefilter("ignore", UserWarning)  # Pillow's, about the damage
    formats = list(whole_files().items())
    for turn in turns:
        chance, (kind, files) = random.Random(f"{seed} {turn}"), formats[turn % len(formats)]
        path.write_bytes(damaged(chance.choice(files), chance))
        faulthandler.dump_traceback_later(PATIENCE, exit=True)
        try:
            pipe.send(outcome(path, chance))
        except BaseException as fault:  # a panic in a Rust library is not an Exception
            pipe.send(f"{fault!r:.120} in {kind} at turn {turn}")


def fuzz(folder, seed, count):
    outcomes, spawning = Counter(), multiprocessing.get_context("spawn")
    while (done := outcomes.total()) < count:
        ours, theirs = spawning.Pipe(duplex=False)
        work = folder / "table.dat", seed, range(done, count), theirs
        child = spawning.Process(target=serve, args=work)
        child.start()
        theirs.close()
        try:
            while outcomes.total() < count:
                outcomes[ours.recv()] += 1
        except EOFError:
            outcomes[f"died or hung at turn {outcomes.total()}"] += 1
        child.join()
    return outcomes


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(*fuzz(Path(scratch), *map(int, sys.argv[1:])).items(), sep="\n")
