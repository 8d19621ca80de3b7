import csv
import gzip
import io
import random

import numpy as np
import pytest

from kmeans_gui.data.dataset import prepare
from kmeans_gui.data.errors import DataError
from kmeans_gui.data.options import ReadOptions
from kmeans_gui.data.read import read_pasted, read_table
from tests.data.tables import cells, column, names, notes, points

HEADER = "name,x,y\n"
BODY = "Ann,1.5,-20\nBob,3,1200.25\nCy,5,7\n"
CLEAN = HEADER + BODY
POINTS = [[1.5, -20], [3, 1200.25], [5, 7]]

RESAVED = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "runs of spaces": CLEAN.replace(",", "    ").replace("\n", " \n  "),
    "space after comma": CLEAN.replace(",", ", "),
    "doubled tabs": CLEAN.replace(",", "\t").replace("Bob\t", "Bob\t\t"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": HEADER + 'Ann,"1,5",-20\nBob,3,"1200,25"\nCy,5,7\n',
    "thousands commas": CLEAN.replace("1200.25", '"1,200.25"'),
    "thousands points": "name;x;y\nAnn;1,5;-20\nBob;3;1.200,25\nCy;5;7\n",
    "thousands spaces": "name;x;y\nAnn;1,5;-20\nBob;3;1\u00a0200,25\nCy;5;7\n",
    "Swiss thousands": CLEAN.replace("1200", "1'200"),
    "currency": HEADER + 'Ann,1.5,-$20\nBob,3,"$1,200.25"\nCy,5,$7\n',
    "percent": HEADER + "Ann,1.5%,-20\nBob,3%,1200.25\nCy,5 %,7\n",
    "units in cells": HEADER + "Ann,1.5 kg,-20\nBob,3 kg,1200.25\nCy,5kg,7\n",
    "brackets": CLEAN.replace("-20", "(20)"),
    "trailing minus": CLEAN.replace("-20", "20-"),
    "typographic minus": CLEAN.replace("-", "\u2212"),
    "full-width digits": CLEAN.replace("1.5", "１．５"),
    "exponents": CLEAN.replace("1.5", "1.5E+00").replace("-20", "-2e1"),
    "all quoted": "".join(f'"{line}"\n'.replace(",", '","') for line in CLEAN.splitlines()),
    "CR LF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "CR CR LF": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.strip(),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "trailing separators below the header": HEADER + BODY.replace("\n", ",\n"),
    "empty rows": "\n" + CLEAN.replace("Bob", "\n  \n,,\nBob") + ",,\n\n",
    "title": "Survey, second round\n\n" + CLEAN,
    "export details": "Author,Dee\nRows,3\n" + CLEAN,
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "comments": "# made in 2020, by hand\n" + CLEAN.replace("Bob", "# checked\nBob"),
    "long preamble": "# remark\n" * 700 + CLEAN,
    "header in a comment": "# " + CLEAN,
    "units row": HEADER + ",kg,cm\n" + BODY,
    "units row of dashes": HEADER + ",-,-\n" + BODY,
    "group names": ",Size,Size\n" + CLEAN,
    "repeated header": CLEAN.replace("Cy", HEADER + "Cy"),
    "totals": CLEAN + "Total,9.5,1187.25\n",
    "totals first": HEADER + "Total,9.5,1187.25\n" + BODY,
    "unlabelled totals": CLEAN + ",9.5,1187.25\n",
    "totals and means": CLEAN + "\nSum,9.5,1187.25\nAverage,3.17,395.75\n",
    "subtotals": HEADER + "Ann,1.5,-20\nBob,3,1200.25\nA total,4.5,1180.25\nCy,5,7\nB total,5,7\n"
    "Grand total,9.5,1187.25\n",
    "subtotals first": HEADER + "Total,1.5,-20\n" + BODY.replace("Bob", "Total,8,1207.25\nBob"),
    "one subtotal": CLEAN.replace("Cy", "Subtotal,4.5,\nCy"),
    "footnote marks": CLEAN.replace("1.5", "1.5*").replace("-20", "-20 †"),
    "Fortran exponents": CLEAN.replace("1.5", "0.15D+01"),
    "notes below": CLEAN + "\nSource: a survey, 2020\nRows,3\n",
    "second table": CLEAN + "\nLast year\nname,p,q\nDee,8,9\nEd,7,1\n",
    "Markdown": "```\n|name|x|y|\n|---|---|---|\n|Ann|1.5|-20|\n|Bob|3|1200.25|\n|Cy|5|7|\n```\n",
    "UTF-8 mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-le"),
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("how", RESAVED)
def test_resaved_file_reads_like_the_clean_one(read, how):
    table = read(RESAVED[how])
    assert (names(table), table.rows, points(table)) == (["name", "x", "y"], 3, POINTS)


def test_clean_file_needs_no_remark(read):
    table = read(CLEAN)
    assert (table.notes, table.alternatives) == ((), ())
    assert table.reading == ReadOptions(separator=",", decimal=".", header=1, encoding="utf_8")


@pytest.mark.parametrize(
    ("how", "said"),
    [
        ("title", 'Skipped line 1 above the table: "Survey second round"'),
        ("units row", "Skipped line 2 of the header"),
        ("totals", "Skipped line 5"),
        ("subtotals", "Skipped 3 subtotals (line 4, line 6 and line 7)"),
        ("notes below", "Skipped lines 6 to 7 below the table"),
        ("second table", "Another table starts at line 7"),
        ("percent", 'without their "%"'),
    ],
)
def test_what_is_skipped_is_said(read, how, said):
    assert said in notes(read(RESAVED[how]))


@pytest.mark.parametrize(
    ("text", "taken", "other"),
    [
        (
            "a;b\n1,234;2,500\n3,125;4,750\n",
            [[1.234, 2.5], [3.125, 4.75]],
            [[1234, 2500], [3125, 4750]],
        ),
        ("a\tb\n1,234\t7\n553\t8\n", [[1234, 7], [553, 8]], [[1.234, 7], [553, 8]]),
        ("a\tb\n1.234\t7\n553\t8\n", [[1.234, 7], [553, 8]], [[1234, 7], [553, 8]]),
        ("a;b\n1.234;1,5\n553;2\n", [[1234, 1.5], [553, 2]], [[1.234, 1.5], [553, 2]]),
        ("x\n1,5\n2,7\n", [[1.5], [2.7]], [[1, 5], [2, 7]]),
        ("1,5\n2,7\n", [[1, 5], [2, 7]], [[1.5], [2.7]]),
        ("1,05\n2,70\n", [[1.05], [2.7]], [[1, 5], [2, 70]]),
        ("1,2,3\n9,4,1\n5,5,8\n", [[1, 2, 3], [9, 4, 1], [5, 5, 8]], [[9, 4, 1], [5, 5, 8]]),
        ("1990,2000\n1.5,2\n3,4\n", [[1.5, 2], [3, 4]], [[1990, 2000], [1.5, 2], [3, 4]]),
        ("n,x\na,1\nb,2\nTotal,9\n", [[1], [2]], [[1], [2], [9]]),
        ("n,x\na,1\nSubtotal,1\nb,2\n", [[1], [2]], [[1], [1], [2]]),
        (RESAVED["second table"], POINTS, [[8, 9], [7, 1]]),
    ],
)
def test_doubtful_reading_is_explained_and_the_other_offered(saved, text, taken, other):
    table = read_table(saved(text))
    assert points(table) == taken
    assert "(--" in notes(table)
    assert points(read_table(saved(text), table.alternatives[0].options)) == other


@pytest.mark.parametrize(
    "rows",
    [
        [[0], [1], [2], [3]],
        [[5]],
        [[0.1], [0.1], [0.1]],
        [[1_700_000_000], [1_700_000_001], [1_700_000_004]],
        [[1e-15], [2e-15], [8e-15]],
        [[1.234], [2.125], [3.001]],
        [[1], [1], [2], [4], [8], [16], [32]],
        [[0, 0], [0, 1], [4, 0], [4, 1]],
        [[1, 1], [1, 2], [2, 1], [4, 4]],
        [[100, 200], [300, 400], [500, 600]],
        [[1990, 2000], [1991, 2004], [1985, 2010]],
        [[x, x * x % 7] for x in range(1, 40)],
    ],
)
def test_plain_numbers_raise_no_false_alarm(read, rows):
    table = read("".join(" ".join(map(str, row)) + "\n" for row in rows))
    assert (points(table), table.notes) == (rows, ())


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("country,1990,2000\nA,1.5,2\nB,3,9\n", ["country", "1990", "2000"]),
        ("country,GDP,GDP\n,1990,2000\nA,1.5,2\nB,3,9\n", ["column 1", "1990", "2000"]),
        (",x,y\n0.25,1.5,2\n0.25,3,9\n", ["column 1", "x", "y"]),
        ("NAME : a\nSIZE : 2 towns\nx y\n1.5 2\n3 9\n", ["x", "y"]),
        (",0,1\n0,1.5,2\n1,3,9\n", ["column 1", "0", "1"]),
        ('"x" "y"\n"1" 1.5 2\n"2" 3 9\n', ["column 1", "x", "y"]),
        ("x,y\n1.5,2,a\n3,9,b\n", ["x", "y", "column 3"]),
        ("x,x\n1.5,2\n3,9\n", ["x", "x (2)"]),
        ("25%,50%\n1.5,2\n3,9\n", ["25%", "50%"]),
        ("Na,Mg\n1.5,2\n3,9\n", ["Na", "Mg"]),
        ("'x' 'y'\n1.5 2\n3 9\n", ["x", "y"]),
        ("^a.*$,*\n1.5,2\n3,9\n", ["^a.*$", "*"]),
        ("[mm],a<b & $c$\n1.5,2\n3,9\n", ["[mm]", "a<b & $c$"]),
        ("BMI,PAR1\n1.5,2\n3,9\n", ["BMI", "PAR1"]),
        ('"two\nlines",y\n1.5,2\n3,9\n', ["two lines", "y"]),
        ("city      x    y\nNew York  1.5  2\nLas Vegas  3  9\n", ["city", "x", "y"]),
    ],
)
def test_header_is_found_and_its_names_stay_as_typed(read, text, titles):
    table = read(text)
    assert (names(table), points(table)) == (titles, [[1.5, 2], [3, 9]])


def test_evenly_spaced_numbers_name_a_spectrum(read):
    table = read("400,402,404,406,408\n.1,.5,.2,.9,.3\n.4,.1,.8,.2,.6\n")
    assert (names(table)[-1], table.rows) == ("408", 2)


@pytest.mark.parametrize(
    "gap", ["", " ", "---", "***", "NA", "n/a", "?", "-", "#N/A", "#DIV/0!", "NaN", "-inf", "1e999"]
)
def test_gap_keeps_its_row_however_it_is_spelt(read, gap):
    table = read(f"x,y\n1,2\n{gap},3\n5,7\n")
    assert (table.rows, column(table, "x").gaps, table.notes) == (3, 1, ())
    assert prepare(table).kept.tolist() == [0, 2]


def test_blank_line_in_a_single_column_is_a_gap(read):
    assert prepare(read("x\n0\n1\n\n10\n11\n\n\n")).kept.tolist() == [0, 1, 3, 4]


def test_last_row_with_a_name_and_only_gaps_is_still_a_row(read):
    assert read(CLEAN + "Dee,,\n").rows == 4


def test_total_as_one_of_several_categories_is_data(read):
    assert read("sex,x\nMale,1\nTotal,4\nMale,2\nTotal,9\n").rows == 4


@pytest.mark.parametrize("row", [0, 1, 1500, 1999])
@pytest.mark.parametrize("width", [1, 2, 3])
def test_odd_cell_is_reported_by_row_and_the_column_stays(read, small_blocks, row, width):
    lines = [[f"{n * 7 % 13}.5"] * width for n in range(2000)]
    lines[row][0] = "about 5"
    table = read("\n".join(",".join(line) for line in [list("xyz"[:width]), *lines]))
    assert f'"about 5" in row {row + 1:,} (line {row + 2:,})' in notes(table)
    assert prepare(table).points.shape == (1999, width)


def test_decimal_commas_that_begin_late_are_read(read, small_blocks):
    table = read("a;b\n" + "1;2\n3;5\n" * 500 + "1.234;2,5\n1.234,5;1\n")
    assert points(table)[-2:] == [[1234, 2.5], [1234.5, 1]]


def test_name_with_total_in_it_is_data_unless_it_sums_its_neighbours(read):
    rows = "Shell,1,2\nTotal SA,4,7\nBP,2,2\nEni,3,1\nTotal Wine,6,9\nOMV,5,4\n"
    assert read(HEADER + rows).rows == 6


def test_one_column_saved_with_its_index_keeps_its_name(read):
    table = read('"","x"\n"1",7.5\n"2",3\n"3",9\n')
    assert (names(table)[1], points(table)) == ("x", [[7.5], [3], [9]])


def test_settings_above_a_table_are_not_its_header(read):
    table = read("NAME : a\nTYPE : TSP\nDIMENSION : 3\nCOORDINATES\n7 1 2\n4 3 5\n9 8 1\nEOF\n")
    assert (table.named, points(table)) == (False, [[7, 1, 2], [4, 3, 5], [9, 8, 1]])


def test_first_rows_are_not_lost_to_a_row_of_flagged_numbers(read):
    table = read("geo,2019,2020,2021\nA,1,2,3\nB,4,5 b,6 p\n" + "C,7,8,9\nD,2,1,4\n" * 5)
    assert (names(table)[1], table.rows) == ("2019", 12)


def test_note_with_more_cells_than_the_table_is_still_a_note(read):
    assert read("x,y\n1.5,2\n3,9\n4,4\nSource: a, b, c, d\n").rows == 3


@pytest.mark.parametrize("first", ["1,5", "15"])
@pytest.mark.parametrize("line_end", ["\n", "\n\n"])
def test_point_deep_among_decimal_commas_marks_thousands(read, small_blocks, first, line_end):
    rows = f"01.02.2020;{first};2,25\n03.02.2020;3;0,5\n" * 600
    table = read(f"day;x;y\n{rows}04.02.2020;1.234;7{line_end}{rows}")
    x = float(first.replace(",", "."))
    assert points(table)[1199:1202] == [[3, 0.5], [1234, 7], [x, 2.25]]


def test_columns_aligned_with_spaces_and_tabs_are_read_across_blocks(read, small_blocks):
    rows = [[n % 97 / 4, -(n % 13)] for n in range(900)]
    table = read("".join(f"{x:9} \t{y:<6}\n" for x, y in rows), separator=" ")
    assert (points(table), cells(table, "column 2")[-1]) == (rows, "-2")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("place", ["memory", "disk", "full disk"])
def test_cells_of_a_long_file_outlive_the_file(saved, monkeypatch, place, end):
    for module in "storage", "source", "text.decoding":
        monkeypatch.setattr(f"kmeans_gui.data.{module}.PIECE", 5)
    if place != "memory":
        monkeypatch.setattr("kmeans_gui.data.storage.MOST_IN_MEMORY", 10)
    path = saved("x,y\n1.50,2\n3e0,9\n4,-1\n07,3\n".replace("\n", end).encode())
    if place == "full disk":
        monkeypatch.setattr("tempfile.tempdir", str(path / "nowhere"))
    table = read_table(path)
    path.write_text("changed")
    assert cells(table, "x") == ["1.50", "3e0", "4", "07"]
    assert table.lines.tolist() == [2, 3, 4, 5]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_text_is_decoded_whole_across_pieces(read, monkeypatch, encoding):
    monkeypatch.setattr("kmeans_gui.data.text.decoding.PIECE", 301)
    text = HEADER + BODY * 40 + "Température à Gabès,1,2\n" * 30
    table = read(text.replace("\n", "\r\n").encode(encoding))
    assert table.lines.tolist() == list(range(2, 152))
    assert cells(table, "name")[-1] == "Température à Gabès"


def test_a_lone_carriage_return_does_not_double_the_other_line_ends(read):
    table = read(b"x\r\r\n1\r\r\n2\r3\r\r\n4\r\r\n")
    assert (points(table), table.rows) == ([[1], [2], [3], [4]], 4)


def test_stray_decimal_comma_is_read_and_reported(read):
    table = read('x,y\n1.5,1\n2.5,2\n"3,5",4\n')
    assert points(table)[2] == [3.5, 4]
    assert '"3,5" in row 3 (line 4)' in notes(table)


def test_number_with_a_multiplier_is_not_taken_at_face_value(read):
    table = read("x,y\n900,1\n1.2k,2\n700,4\n")
    assert points(table) == [[900, 1], [700, 4]]
    assert '"1.2k" in row 2' in notes(table)


@pytest.mark.parametrize("line", ["Korea, Rep.,8,9", "Dee,1,200,9"])
def test_row_with_too_many_cells_is_not_clustered_on_shifted_numbers(read, line):
    table = read(f"{HEADER}{line}\n{BODY}")
    assert (table.rows, points(table)) == (4, POINTS)
    assert "more than 3 cells on line 2" in notes(table)


def test_unquoted_separator_in_closing_text_moves_no_number(read):
    table = read("x,remark\n1,fine\n2,good, on the whole\n4,poor\n")
    assert (points(table), cells(table, "remark")[1]) == ([[1], [2], [4]], "good, on the whole")


def test_many_overlong_rows_are_refused(read):
    with pytest.raises(DataError, match="more cells than that on lines 8, 9, 10 and 2 more"):
        read(HEADER + BODY * 2 + "Dee,1,200,9\n" * 5)


def test_stray_quotes_swallow_no_rows(read):
    table = read(HEADER + '5" pipe,1.5,-20\n"Bob,3,1200.25\nCy,5,7\n')
    assert (points(table), cells(table, "name")) == (POINTS, ['5" pipe', '"Bob', "Cy"])


def test_hash_starts_a_name_or_a_comment_as_the_line_shows(read):
    table = read(HEADER + "#ff0000,1.5,-20\n# a remark\n# 2,3,1200.25\nCy,5,7\n")
    assert points(table) == POINTS
    assert points(read("x,y\n1,2\n#4,5\n6,7\n")) == [[1, 2], [6, 7]]


@pytest.mark.parametrize("name", ["Zoë Núñez", "Ёлка", "東京", "7 µm, № 9 ✅"])
def test_utf8_is_never_taken_for_another_encoding(read, name):
    assert cells(read(CLEAN.replace("Ann", f'"{name}"')), "name")[0] == name


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp1252", "Température à Gabès"), ("cp1251", "Температура воздуха")]
)
def test_windows_text_is_decoded_and_the_guess_is_said(read, encoding, name):
    table = read(CLEAN.replace("name", name).encode(encoding))
    assert (names(table)[0], table.reading.encoding) == (name, encoding)
    assert "--encoding" in notes(table)


def test_options_override_what_would_be_worked_out(read):
    assert (
        cells(read(CLEAN.replace("Ann", "Łódź").encode("cp1250"), encoding="cp1250"), "name")[0]
        == "Łódź"
    )
    assert names(read("a,b\nc,d\n1,2\n3,5\n", header=1)) == ["a", "b"]
    assert read("x,y\n1,2\n3,5\n", header=0).rows == 3
    assert points(read("1 200;3\n1 300;4\n", separator=" ")) == [[1], [1]]
    assert points(read("x,y\n1.234,1\n2.5,2\n", decimal=",")) == [[1.234, 1], [2.5, 2]]


@pytest.mark.parametrize("seed", range(12))
def test_any_table_that_the_csv_module_writes_comes_back_as_written(read, small_blocks, seed):
    draw = random.Random(seed)
    words = ["plain", "a, b; c", 'say "hi"', "two\nlines", "naïve", "a|b\tc", "", "it's"]
    numbers = ["042", "1.50", "-3e2", "7", "0.125", "NA", ""]
    rows = [
        [draw.choice(numbers[:5]), draw.choice(words), draw.choice(numbers)] for _ in range(900)
    ]
    file, lines = io.StringIO(), []
    quoting = draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(file, delimiter=",;\t|"[seed % 4], quoting=quoting)
    writer.writerow(["x", "words", "y"])
    for row in rows:
        file.write("\n" * (draw.random() < 0.005))
        lines.append(file.getvalue().count("\n") + 1)
        writer.writerow(row)

    table = read(file.getvalue())
    assert [list(row) for row in zip(*(cells(table, n) for n in names(table)), strict=True)] == rows
    assert table.lines.tolist() == lines
    expected = [float(row[2]) if row[2] not in ("", "NA") else np.nan for row in rows]
    np.testing.assert_array_equal(column(table, "y").values, expected)
    assert column(table, "x").cells([899, 0, 450]) == [rows[at][0] for at in (899, 0, 450)]


def test_cells_pasted_from_a_spreadsheet_open():
    assert points(read_pasted(RESAVED["tabs"].replace("\n", "\r\n"))) == POINTS


def test_path_is_never_a_pattern(tmp_path):
    (tmp_path / "a1.csv").write_text("x\n9\n")
    (tmp_path / "a[1].csv").write_text(CLEAN)
    assert points(read_table(tmp_path / "a[1].csv")) == POINTS
