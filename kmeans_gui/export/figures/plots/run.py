"""Lays out a frame: its clusters, its cost, or the two together."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from PIL import Image

from kmeans_gui.data.spark.sample import point_count, sample_words
from kmeans_gui.document.frame import Frame
from kmeans_gui.document.numbers import readable
from kmeans_gui.document.picture import Picture
from kmeans_gui.export.figures.box import Box
from kmeans_gui.export.figures.plots.axes import inside_titles, paint_titles
from kmeans_gui.export.figures.plots.cost import cost_layers
from kmeans_gui.export.figures.plots.heading import caption, framed
from kmeans_gui.export.figures.plots.keys import ROW, Keys, cluster_keys, curve_keys, paint_keys
from kmeans_gui.export.figures.plots.matrix import paint_matrix
from kmeans_gui.export.figures.plots.scene import axis_titles, scene_layers
from kmeans_gui.export.figures.sheet import Layer, Sheet
from kmeans_gui.export.figures.subject import Subject

GAP = 26


def both(subject: Subject, box: Box, is_narrated: bool) -> Iterator[Layer]:
    words, box = _narrated(subject, box, is_narrated, has_note=True)
    yield from words
    if not box.is_wide:
        crowd = curve_keys(subject.last.chart, with_outcomes=True).height(box.width, box.height / 5)
        box, side = box.over(max(0.3 * box.height, 135) + crowd, 10)
        box, keys = _keys_beneath(subject, box)
    else:
        wanted = max(215, curve_keys(subject.last.chart, with_outcomes=False).widest())
        box, side = box.beside(max(0.28 * box.width, min(wanted, 0.4 * box.width)), GAP)
        side, keys = _keys_beneath(subject, side, is_column=True)
    yield from _runs(subject, box)
    yield keys
    first, *others = subject.shown.chart.curves  # where there are several, their legend says
    figure = readable(first.costs[-1]) if first.costs and not others else ""
    title, side = caption(side, "Cost", _cost_title(subject), figure)
    yield title
    yield from _cost(subject, side, "")


def clusters(subject: Subject, box: Box, is_narrated: bool) -> Iterator[Layer]:
    words, box = _narrated(subject, box, is_narrated, has_note=True)
    box, keys = _keys_beneath(subject, box)
    yield from (*words, *_runs(subject, box), keys)


def cost(subject: Subject, box: Box, is_narrated: bool) -> Iterator[Layer]:
    words, box = _narrated(subject, box, is_narrated)
    yield from (*words, *_cost(subject, box, _cost_title(subject)))


def picture(subject: Subject, box: Box, is_narrated: bool) -> Iterator[Layer]:
    words, box = _narrated(subject, box, is_narrated)
    assert subject.shown.picture is not None
    yield from (*words, Layer(_paint_picture, box, _Pixels(subject.shown.picture)))


def _narrated(
    subject: Subject, box: Box, is_narrated: bool, has_note: bool = False
) -> tuple[list[Layer], Box]:
    frame = subject.shown
    told, note = frame.run.narration, frame.run.scene.projection.note * is_narrated
    # That it is a sample is said even without narration.
    if not is_narrated and (words := sample_words(frame.dataset)):
        note = f"Showing {words}."
    if matrix := frame.matrix:
        count, shown = point_count(frame.dataset), len(matrix.points)
        note = f"Showing {shown:,} of the {count:,} points." * (shown < count)
    is_steady = subject.ending is not None
    return framed(box, is_narrated, told.heading, told.text, note * has_note, is_steady)


def _keys_beneath(subject: Subject, box: Box, is_column: bool = False) -> tuple[Box, Layer]:
    last = subject.last
    is_alone = len(last.chart.curves) == 1
    most = max(4 * ROW, box.height * (0.5 if is_column and is_alone else 0.22))
    with_sizes = is_column and is_alone and ROW * (last.run.k + 1) <= most
    whole, shown = (cluster_keys(frame.run, with_sizes) for frame in (last, subject.shown))
    is_plain = not (last.run.recipe.keys or last.run.scene.colour_key)
    if is_plain and not whole.fits(box.width, most):  # some of the numbers would tell nothing
        whole = shown = Keys((), f"{last.run.k:,} clusters")
    rest, strip = box.over(whole.height(box.width, most), 14 if is_column else 6)
    return rest, Layer(paint_keys, strip, shown)


def _cost_title(subject: Subject) -> str:
    chart = subject.last.chart
    return chart.title + ", log scale" * chart.is_log


def _cost(subject: Subject, box: Box, title: str) -> Iterator[Layer]:
    chart, whole = subject.shown.chart, subject.last.chart
    keys, most = curve_keys(whole, with_outcomes=True), box.height * 0.56
    with_outcomes = keys.widest() <= box.width or keys.entry_rows(box.width, most) > 1
    keys = curve_keys(whole, with_outcomes)
    box, strip = box.over(keys.height(box.width, most), 6)
    yield from cost_layers(chart, whole, box, title)
    yield Layer(paint_keys, strip, replace(curve_keys(chart, with_outcomes), pitch=keys.widest()))


def _runs(subject: Subject, box: Box) -> Iterator[Layer]:
    frame = subject.shown
    if frame.picture is not None:
        height, width, _ = frame.picture.shape
        if box.is_wide:
            box, side = box.beside(min(0.45 * box.width, box.height * width / height), 14)
        else:
            box, side = box.over(min(0.45 * box.height, box.width * height / width), 8)
        yield Layer(_paint_picture, side, _Pixels(frame.picture))
    if frame.matrix:
        yield Layer(paint_matrix, box, frame.matrix)
        return
    count = len(frame.runs)
    columns = 1 if count == 1 or (count == 2 and box.width < box.height) else 2
    titles = {axis_titles(run) for run in frame.runs}
    is_shared = count > 1 and len(titles) == 1
    if is_shared:
        across, up = titles.pop()
        whole, box = box, inside_titles(box, across, up).inset(left=4)
        yield Layer(paint_titles, whole, box, across, up)
    cells = box.cells(-(-count // columns), columns, 10)
    for index, (run, cell) in enumerate(zip(frame.runs, cells, strict=False)):
        if count > 1:
            title, cell = caption(cell, run.recipe.title, _outcome(frame, index))
            yield title
        k = max(run.k, subject.last.runs[index].k)
        yield from scene_layers(run, k, cell, subject.zoom(index), is_titled=not is_shared)


def _outcome(frame: Frame, index: int) -> str:
    run = frame.runs[index]
    stop = run.entry.step.stop if run.entry else None
    facts = [frame.chart.curves[index].outcome, stop if stop != "limit" else None]
    return run.problem or " · ".join(filter(None, facts))


@dataclass(frozen=True, eq=False)
class _Pixels:
    """An array that a layer can compare."""

    array: Picture

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Pixels) and self.array is other.array


def _paint_picture(sheet: Sheet, box: Box, pixels: _Pixels) -> None:
    image = Image.fromarray(pixels.array)
    sheet.picture(box.fitted(image.width / image.height), lambda _: image)
