import io
import zipfile

import numpy as np
import pytest

from kmeans_gui.document.saved import MANIFEST
from kmeans_gui.document.saved.file import read_saved
from tests.saved.fuzzing import fuzz
from tests.saved.making import altered, members_of, pack, refusal, rich_plan, save


@pytest.fixture
def saved(tmp_path):
    return save(rich_plan(), tmp_path / "work.kmeans")


def test_a_newer_version_says_to_update(saved):
    altered(saved, lambda manifest: manifest.update(version=2, plan="unheard of"))
    assert "saved by a newer K-Means Magnets" in refusal("run", saved)


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.99])
def test_a_file_cut_short_is_called_damaged(saved, share):
    saved.write_bytes(saved.read_bytes()[: int(share * saved.stat().st_size)])
    assert "work.kmeans is damaged" in refusal("run", saved)


def test_one_changed_digit_of_the_data_is_noticed(saved):
    content = saved.read_bytes()
    saved.write_bytes(content.replace(np.float64(950).tobytes(), np.float64(951).tobytes(), 1))
    assert "numbers.npy" in refusal("run", saved)


@pytest.mark.parametrize("name", [MANIFEST, "numbers.npy", "cells.csv"])
def test_a_zip_bomb_is_refused_without_being_unpacked(saved, name, monkeypatch):
    pack(members_of(saved) | {name: b" " * 8_000_000}, saved, zipfile.ZIP_DEFLATED)
    opened, original = [], zipfile.ZipFile.open
    monkeypatch.setattr(
        zipfile.ZipFile,
        "open",
        lambda self, member: opened.append(member) or original(self, member),
    )
    assert "claims far more" in refusal("run", saved)
    assert name not in opened


def test_a_table_too_large_to_hold_is_refused_from_its_description(saved):
    altered(saved, lambda manifest: manifest["table"].update(rows=10**12))
    assert "the limit is" in refusal("run", saved)


def test_a_pickled_array_is_never_loaded(saved):
    pickled = io.BytesIO()
    np.save(pickled, np.array([[{}]], object))
    pack(members_of(saved) | {"numbers.npy": pickled.getvalue()}, saved)
    assert "wrong kind of array" in refusal("run", saved)


def test_a_start_cannot_name_another_file(saved, tmp_path):
    other = tmp_path / "start.csv"
    other.write_text("1,100,3\n9,950,4\n")
    altered(saved, lambda manifest: manifest["plan"]["recipes"][1].update(start=str(other)))
    assert "start is not an object" in refusal("run", saved)


def test_a_saved_back_end_that_would_connect_opens_locally(saved):
    def ask_for_spark(manifest):
        runs = [run["recipe"] for record in manifest["records"] for run in record["runs"]]
        for recipe in *manifest["plan"]["recipes"], manifest["plan"]["pins"][0]["recipe"], *runs:
            recipe["settings"]["backend"] = "spark"

    plan = read_saved(altered(saved, ask_for_spark))
    assert {each.settings.backend for each in (*plan.recipes, plan.pins[0].recipe)} == {"auto"}


def test_random_damage_gives_a_result_or_a_message(tmp_path, fuzz_rounds):
    assert set(fuzz(tmp_path, seed=0, count=120 * fuzz_rounds)) == {"opened", "refused"}
