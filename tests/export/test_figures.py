"""Stills, read back by other programs' readers and compared with values worked out here."""

import re
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import matplotlib
import numpy as np
import polars as pl
import pypdfium2
import pytest
from matplotlib.font_manager import findSystemFonts, get_font
from PIL import Image, ImageColor

from engine.settings import Settings
from kmeans_gui.analysis.clustering import Clustering
from kmeans_gui.analysis.profiles import profiles
from kmeans_gui.analysis.sweep import sweep
from kmeans_gui.analysis.trust import trust
from kmeans_gui.document.arguments import plan_for
from kmeans_gui.document.legend import Key
from kmeans_gui.document.moment import BEGINNING, END, Cursor, Moment
from kmeans_gui.document.staging import Stager
from kmeans_gui.document.trials import Trial
from kmeans_gui.document.viewing import Viewpoint
from kmeans_gui.export.figures import rendering
from kmeans_gui.export.figures.catalogue import PLOTS, offered
from kmeans_gui.export.figures.page import PRESETS, Page
from kmeans_gui.export.figures.subject import Subject
from kmeans_gui.export.figures.writing import (
    check_figure_path,
    write_choose_k_figure,
    write_figure,
    write_run_figure,
)
from kmeans_gui.progress import silent

SVG = "{http://www.w3.org/2000/svg}"
AWKWARD = "a<b & $c$", "_y"
CENTRES = np.array([(0, 0), (10, 0), (0, 10)])
PURE = "#FF0000", "#00FF00", "#0000FF"
SMALL = Page(dpi=96)
COLUMN = replace(PRESETS["column"].page, dpi=200)


def blobs(each=12, names=AWKWARD):
    """Three rings of radius 1, so that each mean is a centre and the cost is the count."""
    turns = np.linspace(0, 2 * np.pi, each, endpoint=False)
    points = (CENTRES[:, None] + np.column_stack([np.cos(turns), np.sin(turns)])).reshape(-1, 2)
    kinds = np.repeat(["ash", "beech", "cedar"], each)
    return pl.DataFrame({**dict(zip(names, points.T, strict=True)), "kind": kinds})


def planned(data=None, names=("", "", ""), **changes):
    plan = plan_for(blobs() if data is None else data, init=CENTRES + 1, backend="python")
    keys = tuple(Key(index + 1, PURE[index], name) for index, name in enumerate(names))
    return replace(plan.with_recipe(replace(plan.recipe, keys=keys)), **changes)


def staged(plan, moment=END, **parts):
    return Subject(Stager().frame(plan, Cursor(moment), silent), **parts)


@pytest.fixture(scope="module")
def analysed():
    subject = staged(planned(names=(*AWKWARD, "Ελλάδα")))
    clustering = Clustering.of(subject.frame)
    results = {
        "profiles": profiles(clustering, silent),
        "trust": list(trust(clustering, "kind", silent))[-1],
        "choose_k": list(sweep(clustering.dataset, Settings(seed=0), 5, silent))[-1],
        "trials": [Trial("random", 0, 36), Trial("random", 1, 600), Trial("farthest", 0, 36)],
    }
    return replace(subject, results=results)


@pytest.fixture
def export(tmp_path):
    def written(subject, suffix, plot="both", page=SMALL):
        write_figure(subject, plot, page, path := tmp_path / f"figure.{suffix}", silent)
        return path

    return written


def texts(path):
    if path.suffix == ".svg":
        return [each.text for each in ElementTree.parse(path).iter(f"{SVG}text")]
    return pypdfium2.PdfDocument(path.read_bytes())[0].get_textpage().get_text_range().splitlines()


def says(path, words):
    return any(words in text for text in texts(path))


def pixels(path):
    if path.suffix == ".pdf":
        picture = pypdfium2.PdfDocument(path.read_bytes())[0].render(96 / 72).to_pil()
        return np.asarray(picture.convert("RGB"), int)
    with Image.open(path) as picture:
        return np.asarray(picture.convert("RGB"), int)


def places(picture, colour):
    """The pixels of about this colour, as x and y, above the legend."""
    near = np.abs(picture[:-45] - ImageColor.getrgb(colour)).max(axis=2) < 110
    return np.argwhere(near)[:, ::-1]


FACTS = {
    "both": [*AWKWARD, "3 · Ελλάδα", "Converged after 1 iteration", "Iteration", "36"],
    "clusters": [*AWKWARD, "1 · a<b & $c$", "2 · _y"],
    "cost": ["Sum of squared distances", "Iteration"],
    "choose_k": ["Suggested: k = 3", "Number of clusters, k", "Silhouette"],
    "trials": ["1 of 2 reach the best", "1 of 1 reach the best"],
    "profiles": [*AWKWARD, "10.0", "3.3"],
    "distributions": [*AWKWARD, "3 · Ελλάδα"],
    "silhouette": ["Silhouette of each point", "2 · _y"],
    "stability": ["Mean Jaccard overlap", "100%"],
    "classes": ["beech", "Adjusted Rand index 1.00"],
}


@pytest.mark.parametrize("suffix", ["svg", "pdf"])
@pytest.mark.parametrize("plot", FACTS)
def test_every_plot_holds_its_facts_and_names_as_real_text(analysed, export, plot, suffix):
    path = export(analysed, suffix, plot)
    assert [fact for fact in FACTS[plot] if not says(path, fact)] == []


@pytest.mark.parametrize("plot", FACTS)
def test_nothing_runs_off_a_paper_column(analysed, export, plot):
    picture = pixels(export(analysed, "png", plot, COLUMN))
    assert picture.shape[:2] == (709, 669)  # 85 x 90 mm at 200 dpi
    assert (picture[[0, -1]] == 255).all() and (picture[:, [0, -1]] == 255).all()
    assert (picture != 255).any(axis=2).mean() > 0.01


def test_only_what_has_been_computed_is_offered(analysed):
    assert set(offered(replace(analysed, results={}))) == {"both", "clusters", "cost"}
    assert set(PLOTS) - set(offered(analysed)) == {"picture"}


@pytest.mark.parametrize("suffix", ["png", "pdf"])
@pytest.mark.parametrize("each", [12, 1700], ids=["dots", "raster"])
def test_points_lie_where_the_data_puts_them_in_their_chosen_colours(export, suffix, each):
    subject = staged(planned(blobs(each), layers=frozenset()))
    picture = pixels(export(subject, suffix, "clusters"))
    found = [places(picture, colour) for colour in PURE]
    red, green, blue = ((each.min(axis=0) + each.max(axis=0)) / 2 for each in found)
    ten = green[0] - red[0]
    assert ten > 200
    assert np.allclose([green - red, blue - red], [(ten, 0), (0, -ten)], atol=2)
    assert np.ptp(found[0], axis=0) == pytest.approx([ten / 5] * 2, abs=14)


def test_points_are_vectors_when_few_and_one_raster_when_many(export):
    few = export(staged(planned()), "svg").read_text("utf-8")
    assert "<image" not in few and few.count("fill: #ff0000") >= 12
    many = export(staged(planned(blobs(1700))), "svg")
    assert many.read_text("utf-8").count("<image") == 1 and says(many, "_y")


def test_a_million_points_of_noise_make_a_pdf_under_five_megabytes(export):
    noise = np.random.default_rng(0).random((1_000_000, 3)) * (2, 1, 1)
    plan = replace(plan_for(noise, ["column 1", "column 2"]), colour_by="column 3")
    path = export(staged(plan, BEGINNING), "pdf", "clusters", PRESETS["wide"].page)
    assert 1e6 < path.stat().st_size < 5e6


def test_the_zoom_carries_over(export):
    subject = staged(planned(layers=frozenset()), bounds=((8, -2, 12, 2),))
    picture = pixels(export(subject, "png", "clusters"))
    assert [len(places(picture, colour)) > 0 for colour in PURE] == [False, True, False]


def test_the_step_carries_over(export):
    path = export(staged(planned(), Moment.of("assign")), "svg")
    assert "108" in texts(path)  # each of 36 points costs 1, and 2 for its magnet's offset
    assert says(path, "Iteration 0 · Assign")


def test_regions_are_drawn_only_if_they_are_shown(export):
    def tinted(*layers):
        picture = pixels(export(staged(planned(layers=frozenset(layers))), "png", "clusters"))
        return (np.ptp(picture, axis=2) > 10).mean()

    assert tinted("regions") > 0.5 and tinted() < 0.05


@pytest.mark.parametrize(
    ("background", "corner"),
    [("light", (255, 255, 255, 255)), ("dark", (27, 31, 38, 255)), ("transparent", None)],
)
def test_backgrounds(export, background, corner):
    subject, page = staged(planned()), replace(SMALL, background=background)
    pdf = pypdfium2.PdfDocument(export(subject, "pdf", page=page).read_bytes())
    with Image.open(export(subject, "png", page=page)) as png:
        for picture in (png, pdf[0].render(fill_color=(0, 0, 0, 0)).to_pil()):
            found = picture.convert("RGBA").getpixel((2, 2))
            assert found == corner if corner else found[3] == 0


def test_a_vector_page_has_the_size_asked_for(export):
    pdf = pypdfium2.PdfDocument(export(staged(planned()), "pdf", page=COLUMN).read_bytes())
    assert np.array(pdf[0].get_size()) * 25.4 / 72 == pytest.approx([85, 90], abs=0.01)


def test_long_axis_titles_are_wrapped_whole(export):
    names = (
        "Mean annual concentration of fine particulate matter at the nearest station (µg per m³)",
        "household_disposable_income_after_taxes_and_transfers_in_2019_dollars",
    )
    subject = staged(planned(blobs(names=names)))
    lines = texts(export(subject, "svg", "clusters", COLUMN))
    for name in names:
        parts = sorted((line for line in lines if len(line) > 4 and line in name), key=name.index)
        assert len(parts) > 1 and "".join(parts).replace(" ", "") == name.replace(" ", "")
    picture = pixels(export(subject, "png", "clusters", COLUMN))
    assert (picture[[0, -1]] == 255).all() and (picture[:, [0, -1]] == 255).all()


def test_control_characters_leave_an_svg_well_formed(export):
    assert says(export(staged(planned(names=("a\0b\nc", "", ""))), "svg"), "a?b c")


@pytest.mark.parametrize("name", ["∯∰", "企鹅"])
def test_letters_that_the_typeface_lacks_come_from_another_font(export, name):
    own = matplotlib.get_data_path()
    fonts = [*findSystemFonts(), f"{own}/fonts/ttf/DejaVuSans.ttf"]
    if not any(
        get_font(path).get_char_index(ord(name[0])) for path in fonts if "Emoji" not in path
    ):
        pytest.skip("no installed font has these letters")
    one, other = (staged(planned(blobs(names=(each, "y")))) for each in (name, name[::-1]))
    # Missing letters of one script would all be the same box.
    assert (pixels(export(one, "png")) != pixels(export(other, "png"))).any()
    assert says(export(one, "pdf"), name)


@pytest.mark.parametrize("view", ["pca", "separating", "columns", "matrix"])
def test_every_view_shows_every_cluster(export, view):
    data = blobs().with_columns(z=pl.Series(np.arange(36) % 4 * 2.5))
    plan = plan_for(data, init=np.column_stack([CENTRES, [4] * 3]), backend="python")
    plan = plan.with_recipe(replace(plan.recipe, keys=planned().recipe.keys))
    picture = pixels(export(staged(replace(plan, view=Viewpoint(view))), "png", "clusters"))
    assert all(len(places(picture, colour)) > 100 for colour in PURE)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_comparison_names_every_run_in_full(export, preset):
    plan = plan_for(blobs(), k=3).classic_study()
    found = texts(export(staged(plan), "svg", page=PRESETS[preset].page))
    names = [text.removesuffix(" · plain cost") for text in found]
    assert [names.count(recipe.title) for recipe in plan.recipes] == [2] * 4
    assert found.count("3") >= 5  # on a magnet of each run, and in the legend
    assert found.count("_y") == 1 and not any("…" in text for text in found)


@pytest.mark.parametrize(("k", "words"), [(1, "Cluster"), (120, "120 clusters")])
def test_one_column_with_one_cluster_or_too_many_to_list(export, k, words):
    plan = plan_for(np.arange(150.0)[:, None], k=k, init="random", max_iterations=1)
    assert words in texts(export(staged(plan), "svg"))


def test_a_repainted_picture_has_the_magnets_colours(export, tmp_path):
    picture = Image.new("RGB", (8, 4), (200, 0, 0))
    picture.paste((100, 0, 0), (0, 0, 1, 4))
    picture.paste((0, 0, 250), (4, 0, 8, 4))
    picture.save(tmp_path / "in.png")
    plan = plan_for(tmp_path / "in.png", init=[[200, 0, 0], [0, 0, 250]])
    found = pixels(export(staged(plan), "png", "picture"))
    assert found[300, [300, 660]].tolist() == [[175, 0, 0], [0, 0, 250]]


@pytest.mark.parametrize("each", [12, 1700], ids=["dots", "raster"])
def test_a_page_drawn_in_strips_has_no_seams(export, monkeypatch, each):
    subject = staged(planned(blobs(each)))
    whole = pixels(export(subject, "png"))
    monkeypatch.setattr(rendering, "STRIP_PIXELS", 100_000)
    assert np.abs(pixels(export(subject, "png")) - whole).max() <= 8


@pytest.mark.parametrize("suffix", ["png", "svg", "pdf"])
def test_a_file_is_the_same_each_time_whatever_matplotlibs_settings(export, suffix):
    subject = staged(planned())
    first = export(subject, suffix).read_bytes()
    own = {"svg.fonttype": "path", "savefig.bbox": "tight", "font.size": 30, "text.usetex": True}
    with matplotlib.rc_context(own):
        assert export(subject, suffix).read_bytes() == first
        assert matplotlib.rcParams["svg.fonttype"] == "path"


def test_the_usual_png_is_at_least_1600_pixels_wide(analysed, tmp_path):
    write_run_figure(planned(), Cursor(END), tmp_path / "run.PNG", silent)
    write_choose_k_figure(analysed.results["choose_k"], tmp_path / "k.png")
    assert all(pixels(path).shape[1] >= 1600 for path in (tmp_path / "run.PNG", tmp_path / "k.png"))


def test_a_pdf_can_be_the_first_thing_drawn_and_needs_no_qt(tmp_path):
    script = """
import sys
from kmeans_gui.document.moment import END, Cursor
from kmeans_gui.document.plan import Plan
from kmeans_gui.export.figures.writing import write_run_figure
assert "matplotlib" not in sys.modules
write_run_figure(Plan.opening(k=2), Cursor(END), sys.argv[1], lambda *_: None)
assert "PySide6" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script, tmp_path / "first.pdf"], check=True)
    assert says(tmp_path / "first.pdf", "Converged")


def test_an_unknown_extension_is_refused_with_the_choices():
    with pytest.raises(ValueError, match=re.escape(".png, .svg, .pdf, .gif or .mp4")):
        check_figure_path("figure.jpg")
    with pytest.raises(ValueError, match=re.escape(".png, .svg or .pdf")):
        check_figure_path("figure.gif", animated_ok=False)


def test_too_many_pixels_are_refused(export, tmp_path):
    with pytest.raises(ValueError, match="12,000 × 6,751 pixels is too many"):
        export(staged(planned()), "png", page=Page(dpi=1200))
    assert not list(tmp_path.iterdir())
