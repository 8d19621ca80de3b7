"""t-SNE by openTSNE, in a child process: it can be stopped at once, and has a GIL of its own."""

import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.metrics import METRICS, absolute, square
from kmeans_gui import children
from kmeans_gui.data.pca import BLOCK_CELLS, principal_axes
from kmeans_gui.data.projection import directions
from kmeans_gui.data.table import Floats, Rows
from kmeans_gui.progress import Progress, silent

Singles = NDArray[np.float32]

MOST_EMBEDDED = 5_000
MOST_COLUMNS = 50
FEWEST_POINTS = 4
PERPLEXITY = 30
EARLY_ITERATIONS, ITERATIONS = 250, 500
LANDMARKS, CANDIDATES, NEIGHBOURS = 64, 300, 4
POLL = 0.03
MISSING = 't-SNE needs openTSNE. Install it with: pip install "kmeans-magnets[tsne]"'


def is_available() -> bool:
    return find_spec("openTSNE") is not None


def tsne(points: Floats, metric_name: str, progress: Progress) -> tuple[Floats, str]:
    """A place for every point, and a note on any shortcut taken, which is otherwise empty."""
    if not is_available():
        raise ValueError(MISSING)
    count, width = points.shape
    if count < FEWEST_POINTS:
        raise ValueError(f"t-SNE needs at least {FEWEST_POINTS} points. Choose another view.")
    sample = np.sort(np.random.default_rng(0).choice(count, min(count, MOST_EMBEDDED), False))
    rows = _compact(points, sample, METRICS[metric_name].on_sphere, progress)
    notes = []
    if len(sample) < count:
        notes.append(
            f"A sample of {len(sample):,} points was laid out, and the other "
            f"{count - len(sample):,} placed beside their nearest in it."
        )
    if width > MOST_COLUMNS:
        notes.append(f"Neighbours are by the first {MOST_COLUMNS} principal components.")
    term = METRICS[metric_name].term
    is_manhattan = term is absolute and width <= MOST_COLUMNS
    if not is_manhattan and term is not square:
        notes.append("The layout uses Euclidean distance.")
    xy = _ask_child((rows, sample, "manhattan" if is_manhattan else "euclidean"), progress)
    return xy, " ".join(notes)


def _compact(points: Floats, sample: Rows, on_sphere: bool, progress: Progress) -> Singles:
    """Centred, near 1 in size and in few columns, so that float32 holds all that matters."""

    def seen(block: Floats) -> Floats:
        return directions(block) if on_sphere else block

    chosen, width = seen(points[sample]), points.shape[1]
    centre, basis = chosen.mean(axis=0), np.eye(min(width, MOST_COLUMNS))
    if width > MOST_COLUMNS:
        centre, basis, _ = principal_axes(chosen, MOST_COLUMNS, progress)
    basis = basis / (np.ptp(chosen, axis=0).max() or 1)
    rows = np.empty((len(points), basis.shape[1]), np.float32)
    height = 1 + BLOCK_CELLS // width
    for start in range(0, len(points), height):
        progress("Preparing for t-SNE", start / len(points))
        block = (seen(points[start : start + height]) - centre) @ basis
        rows[start : start + height] = block.clip(-1e12, 1e12)
    return rows


def _ask_child(request: tuple[Singles, Rows, str], progress: Progress) -> Floats:
    messages: SimpleQueue[Any] = SimpleQueue()
    with children.start(__spec__.name) as child:

        def converse() -> None:
            assert child.stdin
            with suppress(OSError):
                with child.stdin:
                    children.ask(child, request)
                for answer in children.answers(child):
                    messages.put(answer)
            messages.put("it stopped early, perhaps for lack of memory")

        listener = Thread(target=converse, name="kmeans-tsne", daemon=True)
        listener.start()
        try:
            message: Any = "Starting t-SNE", None
            while isinstance(message, tuple):
                progress(*message)
                with suppress(Empty):
                    message = messages.get(timeout=POLL)
        finally:
            child.kill()
            listener.join()
    if isinstance(message, str):
        raise ValueError(f"t-SNE failed: {message}. Choose another view.")
    return np.asarray(message, np.float64)


def _embed(rows: Singles, metric: str, tell: Callable[[Any], None]) -> Floats:
    from openTSNE import TSNE

    # Equal rows start at one place and would never part, so each is nudged a little.
    random = np.random.default_rng(0)
    start = random.normal(0, 1e-6, (len(rows), 2))
    centre, basis, _ = principal_axes(rows.astype(np.float64), min(2, rows.shape[1]), silent)
    plane = (rows - centre) @ basis
    start[:, : plane.shape[1]] += plane * (1e-4 / (plane[:, 0].std() or 1))
    every = 10
    ticks = iter(range(every, EARLY_ITERATIONS + ITERATIONS + 1, every))
    tell(("Finding neighbours", None))
    model = TSNE(
        perplexity=min(PERPLEXITY, (len(rows) - 1) / 3),
        early_exaggeration_iter=EARLY_ITERATIONS,
        n_iter=ITERATIONS,
        initialization=start,
        metric=metric,
        neighbors="exact",
        random_state=0,
        callbacks=lambda *_: tell(("Running t-SNE", next(ticks) / (EARLY_ITERATIONS + ITERATIONS))),
        callbacks_every_iters=every,
    )
    return np.array(model.fit(rows.astype(np.float64)))


def _place_rest(
    rows: Singles, known: Singles, laid: Floats, metric: str, tell: Callable[[Any], None]
) -> Floats:
    """Each row goes among its nearest known rows, sought only around its nearest landmark."""
    from sklearn.neighbors import NearestNeighbors

    def nearest(among: Singles, of: Singles, count: int) -> Any:
        search = NearestNeighbors(n_neighbors=count, metric=metric, algorithm="brute")
        return search.fit(among).kneighbors(of)

    tell(("Placing the other points", 0.0))
    landmarks = known[np.random.default_rng(0).choice(len(known), LANDMARKS, False)]
    homes, known_homes = (nearest(landmarks, each, 1)[1][:, 0] for each in (rows, known))
    around = nearest(known, landmarks, min(CANDIDATES, len(known)))[1]
    reach = np.ptp(laid, axis=0).max() / 30
    xy = np.empty((len(rows), 2))
    for home in np.unique(homes):
        tell(("Placing the other points", home / LANDMARKS))
        members = np.flatnonzero(homes == home)
        candidates = np.union1d(around[home], np.flatnonzero(known_homes == home))
        gaps, found = nearest(known[candidates], rows[members], NEIGHBOURS)
        places = laid[candidates[found]]
        # A neighbour across a tear in the layout would pull the point into the empty middle.
        is_close = np.linalg.norm(places - places[:, :1], axis=2) <= reach
        weights = is_close / (gaps.astype(np.float64) + 1e-12)
        xy[members] = np.einsum("ij,ijk->ik", weights, places) / weights.sum(axis=1)[:, None]
    return xy


def _serve() -> None:
    tell = children.answering()
    rows, sample, metric = pickle.load(sys.stdin.buffer)
    try:
        xy = laid = _embed(rows[sample], metric, tell)
        if len(sample) < len(rows):
            xy = _place_rest(rows, rows[sample], laid, metric, tell)
            xy[sample] = laid
        tell(xy)
    except Exception as fault:
        tell(str(fault).rstrip(".") or type(fault).__name__)


if __name__ == "__main__":
    _serve()
