"""Cells keep their meaning, and each option does what it says."""

import gzip
import inspect
from dataclasses import fields
from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from fitbook.own_data.messages import TableError
from fitbook.own_data.reading import column, read_file, read_table
from fitbook.own_data.reading.options import Options
from tests.own_data.files import read, reading, saved, workbook

pytestmark = pytest.mark.filterwarnings("error")


def csv_of(cells, sep=","):
    return pd.DataFrame({"it": cells, "n": 1}).to_csv(index=False, sep=sep)


def values(table, name="it"):
    return [None if pd.isna(value) else value for value in table[name]]


def notes(table):
    return " ".join(table.attrs["notes"])


@pytest.mark.parametrize("lead", [0, 12_000], ids=["at once", "far down"])
@pytest.mark.parametrize(
    ("usual", "cells"),
    [
        ("401.9", ["038.9", "428.0"]),
        ("4410", ["0561"]),
        ("7", ["18014398509481985"]),
        ("3", ["4-", "5-"]),
        ("APAC", ["NA", "EMEA", "ANZ"]),
        ("Europe", ["NA", "Asia"]),
        ("12B", ["14A", "3C"]),
        ("512GB", ["1TB", "2TB"] * 500),
    ],
)
def test_codes_stay_as_written(lead, usual, cells):
    cells = [usual] * (lead + 1) + cells
    assert values(read(csv_of(cells))) == cells


def test_numbered_labels_are_plain_text():
    cells = ["1. Single", "2. Married", "3. Not known"]
    table = read(csv_of(cells))
    assert values(table) == cells and not notes(table)


def test_na_is_a_gap_among_other_words():
    assert values(read(csv_of(["YES", "NA", "MAYBE"]))) == ["YES", None, "MAYBE"]


@pytest.mark.parametrize("lead", [0, 300])
def test_two_spellings_of_a_number_may_be_two_codes(lead):
    cells = ["3.2"] * lead + ["3.2", "3.20", "3.9"]
    with pytest.raises(TableError, match=r"'3.2' and '3.20'.*text=\['it'\]"):
        read(csv_of(cells))
    assert values(read(csv_of(cells), text="it")) == cells
    assert values(read(csv_of(cells), decimal={"it": "."}))[-3:] == [3.2, 3.2, 3.9]


@pytest.mark.parametrize("unit", ["MB", "GHz", "kWh", "mAh", "kg", " rooms", "m²"])
def test_a_unit_is_dropped_with_a_note(unit):
    table = read(csv_of([f"64{unit}", f"2.5{unit}"]))
    assert values(table) == [64, 2.5]
    assert repr(unit.strip()) in notes(table)


def test_backslashes_and_inch_marks():
    table = read('n,it\n1,D:\\raw\\today\n2,"the \\"big\\", red one"\n3,15" wide\n')
    assert values(table) == ["D:\\raw\\today", 'the "big", red one', '15" wide']
    assert values(read('n,it\n1,"D:\\a,b\\"\n2,x\n')) == ["D:\\a,b\\", "x"]


def test_lines_are_counted_past_a_cell_that_spans_them():
    with pytest.raises(TableError, match="Line 6 has 1 cell"):
        read('it,n\n"one\ntwo\nthree",1\nb,2\n3\nd,4\n')


def test_a_very_long_cell():
    assert len(read(csv_of(["word " * 40_000 + "end", "x"])).it[0]) == 200_003


def test_one_column():
    assert values(read("it\n10,25\n7\n0,5\n")) == [10.25, 7, 0.5]
    assert values(read("it\nAda\nLee, Bo\nCy\nDee\n"))[1] == "Lee, Bo"
    with pytest.raises(TableError, match="decimal="):
        read("it\n1,250\n7,125\n")


def test_a_comma_elsewhere_does_not_make_thousands_of_a_dot():
    text = "it;fare\n11.576;12,5\n13.405;7,25\n"
    with pytest.raises(TableError, match="'11.576'.*decimal="):
        read(text)
    table = read(text, decimal={"it": "."})
    assert table.to_dict("list") == {"it": [11.576, 13.405], "fare": [12.5, 7.25]}
    assert values(read(text, decimal=",")) == [11576, 13405]
    assert values(read(text.replace("12,5", "1.012,5"))) == [11576, 13405]


@pytest.mark.parametrize("lead", [0, 300])
@pytest.mark.parametrize(("cell", "mark"), [("2.5", ","), ("2,5", "."), ("0.125", ",")])
def test_an_explicit_decimal_is_never_overruled(lead, cell, mark):
    with pytest.raises(TableError, match=f"decimal='{mark}' does not fit '{cell}'"):
        read(csv_of(["4"] * lead + [cell], ";"), decimal=mark, strays="missing")


def test_an_explicit_decimal_wins_in_a_comma_separated_file():
    assert values(read(csv_of(["4.250", "1.125"]), decimal=",")) == [4250, 1125]


def test_an_explicit_date_order_wins_or_raises():
    march = [datetime(2023, 3, 4)]
    assert values(read(csv_of(["03.04.2023"]), date_order="mdy")) == march
    assert values(read(csv_of(["23/03/04"]), date_order="ymd")) == march
    assert values(read(csv_of(["2023-03-04"]), date_order="dmy")) == march
    with pytest.raises(TableError, match="date_order='mdy' does not fit column 'it'"):
        read(csv_of(["03/04/2023", "25/04/2023"]), date_order="mdy", strays="missing")
    both = read("it,to\n03/04/2023,25/04/2023\n", date_order={"it": "mdy"})
    assert values(both) == march


def test_times_and_zones():
    table = read(csv_of(["25/04/2023 1:30 pm", "26/04/2023 08:00+02:00"]))
    assert values(table) == [datetime(2023, 4, 25, 13, 30), datetime(2023, 4, 26, 6)]
    assert "UTC" in notes(table)


def test_a_workbook_keeps_its_stored_numbers():
    book = workbook(a=[["it", "n"], [7.125, 1], ["3,75", 2], [1200, 3], [1e-7, 4]])
    for options in [{}, {"decimal": ","}]:
        assert values(read(book, **options)) == [7.125, 3.75, 1200, 1e-7]


def test_a_workbook_tells_of_errors_and_uncomputed_formulas():
    rows = [["it", "twice", "n"], [5, "=A2*2", 1], ["#REF!", 8, 2], [6, 12, 3]]
    book = workbook(a=rows, b=[["it"], [1], [2], [3]])
    table = read(book, sheet="a")
    assert values(table) == [5, None, 6]
    assert "'#REF!'" in notes(table)
    assert "1 formula with no stored value as missing: 'B2'" in notes(table)
    assert not notes(read(book, sheet="b"))


@pytest.mark.parametrize("padding", [0, 40_000], ids=["short", "long"])
@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1251", ["Тверь", "Сочи"]),
        ("cp1251", ["да", "нет"]),
        ("cp1253", ["Κρήτη", "Ρόδος"]),
        ("cp1250", ["Białystok", "Toruń"]),
        ("cp1250", ["Přerov", "Děčín"]),
        ("cp1254", ["Balıkesir", "Uşak"]),
        ("cp1255", ["נתניה", "רחובות"]),
        ("cp932", ["さっぽろ", "名古屋"]),
        ("gbk", ["成都", "武汉"]),
    ],
)
def test_other_code_pages_are_refused_until_named(padding, encoding, words):
    content = csv_of(["plain"] * padding + words).encode(encoding)
    with pytest.raises(TableError, match="encoding="):
        read(content)
    assert values(read(content, encoding=encoding))[-2:] == words


@pytest.mark.parametrize("padding", [0, 40_000], ids=["short", "long"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "word",
    ["São Tomé", "Düsseldorf", "Año de María", "Besançon", "from £5", "°C", "µg/m³"],
)
def test_western_and_unicode_files_need_no_option(padding, encoding, word):
    content = csv_of(["plain"] * padding + ["x", word]).encode(encoding)
    assert values(read(content))[-1] == word


@pytest.mark.parametrize("encoding", ["ascii", "klingon"])
def test_an_encoding_that_does_not_fit(encoding):
    with pytest.raises(TableError, match=f"encoding='{encoding}' does not fit"):
        read(csv_of(["né"]), encoding=encoding)


@pytest.mark.parametrize("name", ["a.csv.gz", "A.CSV.GZ", "a.tsv.Gz"])
def test_gzip(name):
    with saved(gzip.compress(csv_of([4, 5]).encode()), name) as path:
        assert values(read_table(path)) == [4, 5]


def test_a_relative_path_says_where_it_was_looked_for(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(TableError) as error:
        read_table("loans.csv")
    assert str(tmp_path / "loans.csv") in str(error.value)
    (tmp_path / "loans.csv").write_text("a;b\n1;2\n")
    found = read_file("loans.csv")
    assert (found.path, found.delimiter) == (tmp_path / "loans.csv", ";")


@pytest.mark.parametrize("text", ["it:n\n1:2\n3:4\n", "it  n\n1   2\n 3 4\n"])
def test_delimiter(text):
    assert values(read(text, delimiter=text[2])) == [1, 3]


def test_header_row_and_skip_rows():
    table = read("a,b\nit,n\n1,2\n9,9\n3,4\n", header_row=2, skip_rows=[4])
    assert values(table) == [1, 3]


def test_missing_as_a_list_and_by_column():
    text = "it,n,word\n-9.0,-9,?!\n4.5,2,x\n"
    everywhere = read(text, missing=[-9, "?!"])
    assert everywhere.isna().to_numpy().tolist() == [[True] * 3, [False] * 3]
    assert "'-9'" in notes(everywhere)
    assert read(text, missing={"n": -9}).isna().sum().tolist() == [0, 1, 0]


def test_text_keeps_every_cell_as_written():
    cells = ["1.50", "n/a", "2024-01-31", None]
    assert values(read(csv_of(cells), text=["it"])) == cells


@pytest.mark.parametrize("strays", ["missing", {"it": "missing"}])
def test_one_option_makes_gaps_of_all_strays(strays):
    odd = [f"{n} - {n + 9}" for n in range(30)] + [f"4 {u}" for u in "abcdefgh"]
    text = csv_of([*range(500, 900), *odd])
    with pytest.raises(TableError, match="line 402 .38 such cells.*strays='missing'"):
        read(text)
    table = read(text, strays=strays)
    assert values(table) == [*range(500, 900)] + [None] * 38
    assert "38 such cells" in notes(table)


def test_strays_among_dates():
    text = csv_of([f"{day}/06/2021" for day in range(10, 32)] + ["soon"])
    days = values(read(text, strays="missing"))
    assert days[-3:] == [datetime(2021, 6, 30), None, None]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"decimals": ","}, "no option 'decimals'. Did you mean 'decimal'"),
        ({"decimal": ";"}, "decimal must be"),
        ({"date_order": {"it": "dym"}}, "date_order must be"),
        ({"strays": ["it"]}, "strays must be"),
        ({"delimiter": "::"}, "delimiter must be"),
        ({"strays": {"itt": "missing"}}, "strays names 'itt'"),
        ({"missing": {"itt": 0}}, "missing names 'itt'"),
        ({"text": "itt"}, "text names 'itt'"),
    ],
)
def test_a_wrong_option_is_named(options, message):
    with pytest.raises(TableError, match=message):
        reading(csv_of([1, 2]), **options)


def test_read_table_shows_and_documents_every_option():
    names = list(inspect.signature(read_table).parameters)
    assert names == ["path", *(option.name for option in fields(Options))]
    assert all(f"{name}: " in read_table.__doc__ for name in names)
    with pytest.raises(TypeError, match="decimals"):
        read(csv_of([1]), decimals=",")


@pytest.mark.parametrize(
    "style", [{}, {"quoting": 1}, {"sep": ";", "decimal": ","}, {"na_rep": "NA"}]
)
def test_plain_numbers_are_exact_and_never_become_strings(style, monkeypatch):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": rng.normal(size=500), "k": rng.integers(-9, 9, 500)})
    table["gappy"] = table.x.round(2).mask(table.k == 0)
    monkeypatch.delattr(column.Column, "of")
    assert_frame_equal(
        read(table.to_csv(index=False, **style)), table, check_exact=True
    )


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["2023-Q4", "2024-Q1"], datetime(2023, 10, 1)),
        (["Q2 2024", "Q1 2024"], datetime(2024, 4, 1)),
        (["Nov-23", "Dec-23", "Jan-24"], datetime(2023, 11, 1)),
        (["Nov-23", "Nov-24", "Nov-25"], "Nov-23"),
    ],
)
def test_periods(cells, first):
    assert values(read(csv_of(cells)))[0] == first
