"""The whole run as a GIF, a video and a PDF, each read back frame by frame."""

import errno
import io
from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
from PIL import Image, ImageSequence

from engine.settings import Settings
from kmeans_gui.document.arguments import plan_for
from kmeans_gui.document.legend import Key
from kmeans_gui.document.moment import BEGINNING, Cursor
from kmeans_gui.document.plan import Recipe
from kmeans_gui.document.staging import Stager
from kmeans_gui.export.figures import formats
from kmeans_gui.export.figures.formats import FORMATS
from kmeans_gui.export.figures.page import Page
from kmeans_gui.export.figures.subject import Subject
from kmeans_gui.export.figures.writing import check_figure_path, write_figure, write_run_figure
from kmeans_gui.progress import silent

POINTS = [[0, 0], [0, 2], [10, 0], [10, 2]]
START = [[-1, 1], [3, 1]]  # the second magnet has far to go
RED = 255, 0, 0
PAGE = Page(dpi=60.1)  # an odd number of pixels across, which video cannot have
KINDS = [
    pytest.param(name, marks=pytest.mark.skipif(bool(kind.lack), reason=kind.lack))
    for name, kind in FORMATS.items()
]


def planned(data=POINTS):
    plan = plan_for(data, init=START, scale="none")
    return plan.with_recipe(replace(plan.recipe, keys=(Key(2, "#FF0000"),)))


def staged(plan=None):
    return Subject(Stager().frame(plan or planned(), Cursor(BEGINNING), silent))


def frames_of(path):
    with Image.open(path) as film:
        return [
            (np.asarray(frame.convert("RGBA"), int), frame.info["duration"])
            for frame in ImageSequence.Iterator(film)
        ]


@pytest.fixture(scope="module")
def gif(tmp_path_factory):
    path = tmp_path_factory.mktemp("film") / "run.gif"
    write_run_figure(planned(), Cursor(BEGINNING), path, silent)
    return path


def test_a_magnet_glides_without_turning_back(gif):
    def across(frame):
        """The horseshoe is the only pure red on the plot, since points are a little see-through."""
        columns = np.nonzero((frame[90:480, :660, :3] == RED).all(axis=2))[1]
        return np.median(columns) if len(columns) else None

    path = [x for frame, _ in frames_of(gif) if (x := across(frame))]
    assert path == sorted(path) and len(set(path)) >= 10
    assert np.diff(path).max() < (path[-1] - path[0]) / 5


def test_a_gif_loops_is_opaque_and_rests_on_its_ending(gif):
    frames = frames_of(gif)
    with Image.open(gif) as film:
        assert (film.size, film.info["loop"]) == ((960, 540), 0)
    assert all((frame[..., 3] == 255).all() for frame, _ in frames)
    durations = [duration for _, duration in frames]
    assert min(durations) >= 20  # browsers slow down anything quicker
    assert durations[-1] == max(durations) >= 2000


def test_colours_and_axes_stay_fixed(gif):
    frames = [frame for frame, _ in frames_of(gif)]
    tint = np.round(255 + (np.array(RED) - 255) * 22 / 255)
    regions = {tuple(frame[110, 640, :3]) for frame in frames}
    assert regions == {(255, 255, 255), tuple(tint)}
    assert all((frame[485:, :660] == frames[0][485:, :660]).all() for frame in frames)


def test_the_cost_curve_grows(gif):
    def inked(frame):
        return np.count_nonzero(np.abs(frame[135:350, 700:, :3] - (47, 111, 228)).max(axis=2) < 30)

    amounts = [inked(frame) for frame, _ in frames_of(gif)]
    assert amounts[0] == 0 and amounts == sorted(amounts) and len(set(amounts)) == 3


def test_a_pdf_has_a_page_for_each_step(tmp_path):
    write_figure(staged(), "both", PAGE, tmp_path / "steps.pdf", silent, "steps")
    pages = pypdfium2.PdfDocument((tmp_path / "steps.pdf").read_bytes())
    texts = [page.get_textpage().get_text_range() for page in pages]
    assert [text.splitlines()[0] for text in texts] == [
        "Ready",
        "Start · 2 magnets placed",
        "Iteration 0 · Assign",
        "Iteration 1 · Move",
        "Converged after 1 iteration",
    ]
    assert "the cost starts at 104" in texts[2]  # 2 + 2 + 50 + 50
    assert "The cost ends at 4.00," in texts[4]


def test_a_video_is_as_long_as_the_gif_and_ends_the_same(tmp_path):
    av = pytest.importorskip("av")
    for name in ("run.gif", "run.mp4"):
        write_figure(staged(), "both", PAGE, tmp_path / name, silent)
    frames = frames_of(tmp_path / "run.gif")
    with av.open(str(tmp_path / "run.mp4")) as video:
        codec = video.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt, codec.width) == ("h264", "yuv420p", 602)
        assert video.duration / 1000 == pytest.approx(sum(ms for _, ms in frames), abs=40)
        *_, last = video.decode(video=0)
    assert np.abs(last.to_ndarray(format="rgb24")[:, :601] - frames[-1][0][..., :3]).mean() < 3


def test_video_without_its_extra_says_what_to_install(monkeypatch):
    monkeypatch.setattr(formats, "find_spec", lambda _: None)
    with pytest.raises(ValueError, match=r"kmeans-magnets\[video\]"):
        check_figure_path("run.mp4")


def test_an_animation_shows_the_data_and_start_as_read_though_their_files_have_gone(tmp_path):
    source = tmp_path / "points.csv"
    source.write_text("x,y\n" + "\n".join(f"{x},{y}" for x, y in POINTS))
    start = tmp_path / "start.csv"
    start.write_text("x,y\n" + "\n".join(f"{x},{y}" for x, y in START))
    subject = staged(planned(source).with_recipe(Recipe(Settings(), start)))
    source.unlink()
    start.unlink()
    write_figure(subject, "cost", PAGE, tmp_path / "steps.pdf", silent, "steps")
    assert len(pypdfium2.PdfDocument((tmp_path / "steps.pdf").read_bytes())) == 5


def test_settings_that_cannot_run_are_explained(tmp_path):
    with pytest.raises(ValueError, match="only 4 distinct points"):
        write_run_figure(plan_for(POINTS, k=9), Cursor(), tmp_path / "run.gif", silent)


@pytest.mark.parametrize("kind", KINDS)
def test_a_cancel_leaves_the_earlier_file_alone(tmp_path, kind):
    class Cancelled(BaseException):
        pass

    def progress(doing, fraction):
        if doing.startswith("Drawing step 4 of 5") or not FORMATS[kind].is_animated:
            raise Cancelled

    path = tmp_path / f"earlier{FORMATS[kind].suffix}"
    path.write_text("earlier")
    subject = staged()
    with pytest.raises(Cancelled):
        write_figure(subject, "both", PAGE, path, progress, kind)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_full_disk_is_never_passed_over(kind):
    class Full(io.BytesIO):
        def write(self, data):
            if self.tell() + len(data) > 3000:
                raise OSError(errno.ENOSPC, "No space left on device")
            return super().write(data)

    with pytest.raises(OSError, match="No space left"):
        FORMATS[kind].writer()(Full(), staged(), "both", PAGE, silent)
