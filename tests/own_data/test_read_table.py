"""A file as people save it reads as the clean one, or the message says why not."""

import csv
import subprocess
import sys
from datetime import datetime

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from fitbook.own_data.messages import TableError
from fitbook.own_data.reading import delimited, read_table
from tests.own_data.files import read, saved, workbook

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = pd.DataFrame(
    {
        "city": ["São Paulo", "Zürich", "Leeds, UK", 'The "Hub"'],
        "day": pd.to_datetime(["2024-01-31", "2024-02-01", "2024-03-05", "2024-12-25"]),
        "zip": ["02134", "10001", "00501", "94110"],
        "price": [1234.5, -20.25, None, 1000000.75],
        "units": [1200, 5, 30, 4],
        "member": [True, False, False, True],
    }
)
MONTHS = pd.date_range("2024", periods=12, freq="MS")
TEXT = CLEAN.to_csv(index=False, lineterminator="\n")
EUROPEAN = CLEAN.to_csv(index=False, sep=";", decimal=",", date_format="%d.%m.%Y")
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)


def with_cells(**columns):
    return CLEAN.assign(**columns).to_csv(index=False)


ROWS = [list(CLEAN), *CLEAN.to_numpy().tolist()]
SAME = {
    "clean": TEXT,
    "semicolons and decimal commas": EUROPEAN,
    "tabs": CLEAN.to_csv(index=False, sep="\t"),
    "all quoted": CLEAN.to_csv(index=False, quoting=csv.QUOTE_ALL),
    "Windows": TEXT.replace("\n", "\r\n").encode("cp1252"),
    "old Mac line ends": TEXT.replace("\n", "\r"),
    "BOM": TEXT.encode("utf-8-sig"),
    "UTF-16": TEXT.encode("utf-16"),
    "accents apart": TEXT.replace("ü", "u\u0308"),
    "no-break space": TEXT.replace("o P", "o\u00a0P"),
    "title": "Sales, 2024\n\n" + TEXT,
    "padded title": "Sales,,,,,\nExported:,today,,,,\n" + TEXT,
    "sep line": "sep=;\n" + EUROPEAN,
    "empty rows and columns": TEXT.replace("\n", ",,\n\n") + ",,,,,,,\n",
    "total": TEXT + "Total,,,1001215,1239,\n",
    "remark": TEXT + "\nSource: our shops\n",
    "padded names": TEXT.replace("zip,price", " zip , price "),
    "question mark": with_cells(price=[1234.5, -20.25, "?", 1000000.75]),
    "dollars": with_cells(price=["$1,234.50", "($20.25)", "n/a", "$1,000,000.75"]),
    "euros": with_cells(price=["1.234,50 €", "−20,25 €", "", "1.000.000,75 €"]),
    "spaces": with_cells(price=["1\u202f234,5", "20,25-", "#N/A", "1 000 000,75"]),
    "percent": with_cells(units=["1200%", "+5%", "30 %", "4%"]),
    "thousands": with_cells(units=["1,200", "5", "30", "4"]),
    "capitals": with_cells(member=["TRUE", "FALSE", "false", "True"]),
    "day first": CLEAN.to_csv(index=False, date_format="%d/%m/%Y"),
    "month first": CLEAN.to_csv(index=False, date_format="%m/%d/%Y"),
    "month names": CLEAN.to_csv(index=False, date_format="%d %b %Y"),
    "German truths": with_cells(member=["WAHR", "FALSCH", "FALSCH", "WAHR"]),
    "German months": with_cells(
        day=["31. Januar 2024", "1. Feb. 2024", "Di., 5. März 2024", "25. Dez 2024"]
    ),
    "French months": with_cells(
        day=["31 janv. 2024", "1 févr. 2024", "mardi 5 mars 2024", "25 déc. 2024"]
    ),
    "Spanish months": with_cells(
        day=["31 de enero de 2024", "1-feb-2024", "5 mar 2024", "25 dic 2024"]
    ),
    "Portuguese": with_cells(
        day=[
            "31 janeiro 2024",
            "quinta-feira, 1 fev 24",
            "5 março 2024",
            "25 dez 2024",
        ],
        member=["VERDADEIRO", "FALSO", "FALSO", "VERDADEIRO"],
    ),
    "Italian and Dutch months": with_cells(
        day=["mercoledì 31 gen 2024", "1 feb 2024", "dinsdag 5 mrt 2024", "25 dic 2024"]
    ),
    "German total": TEXT + "Gesamtergebnis,,,1001215,1239,\n",
    "single quotes": CLEAN.to_csv(index=False, quotechar="'", quoting=csv.QUOTE_ALL),
    "a rule under the header": TEXT.replace("member\n", "member\n----+-----+--\n"),
    "workbook": workbook(data=ROWS),
    "workbook with a title": workbook(
        data=[["Sales"], [], *([None, *r] for r in ROWS)]
    ),
    "workbook with notes": workbook(notes=[["Read me"]], data=ROWS),
}


@pytest.mark.parametrize("name", SAME)
def test_reads_as_the_clean_table(name):
    assert_frame_equal(read(SAME[name]), CLEAN)


@pytest.mark.parametrize(
    ("content", "message", "options", "first"),
    [
        (
            "a;b\n1.234;1\n5.678;2\n",
            "'1.234' on line 2.*decimal=",
            {"decimal": ","},
            1234,
        ),
        (
            "a,b\n01/02/2024,1\n03/04/2024,2\n",
            "'01/02/2024' on line 2.*date_order=",
            {"date_order": "dmy"},
            datetime(2024, 2, 1),
        ),
        ("a,b\n1,1\n2,1\nlots,1\n4,1\n", "'lots' on line 4", {"missing": "lots"}, 1),
        ("a,b\n$1,1\n€2,1\n$3,1\n", "'€2' on line 3.*text=", {"text": "a"}, "$1"),
        ("5.1,3.5\n4.9,3\n4.7,3.2\n", "header_row=0", {"header_row": 0}, 5.1),
        ("a,b\nkg,cm\n1,2\n3,4\n", r"skip_rows=\[2\]", {"skip_rows": [2]}, 1),
        ("a,b,c\n1,2,3\n4,5\n6,7,8\n", "Line 3 has 2 cells", {"skip_rows": 3}, 1),
        (
            "a,b\n1,2\n3,4\nSouth\na,b\n5,6\n",
            "starts on line 4",
            {"skip_rows": [4, 5]},
            1,
        ),
        ("a b c\n1 2 3\n4 5 6\n7 8 9\n", "delimiter=' '", {"delimiter": " "}, 1),
        (
            "n,shop,item\n1,A,x\n2,A,z\n4,A,w\n7,A all,\n"
            "3,B,x\n5,B,z\n6,B,w\n14,B all,\n21,both,\n",
            r"Line 5 holds the sum.*skip_rows=\[5, 9, 10\]",
            {"skip_rows": [5, 9, 10]},
            1,
        ),
        (workbook(x=ROWS, z=ROWS), "sheet='x'", {"sheet": "z"}, "São Paulo"),
        (
            "a,b\n、東京,1\n".encode("cp932"),
            "encoding=",
            {"encoding": "cp932"},
            "、東京",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_doubt_names_the_option_that_settles_it(content, message, options, first):
    with pytest.raises(TableError, match=message):
        read(content)
    assert read(content, **options).iloc[0, 0] == first


@pytest.mark.parametrize(
    ("name", "cells", "values"),
    [
        ("country", ["NA", "DE", "FR"], None),
        ("pain", ["None", "Mild", "Severe"], None),
        ("version", ["1.2.10", "1.10.11", "2.3.12"], None),
        ("card", ["4111111111111111", "4111111111111112"], None),
        ("memo", ["=SUM(A1)", "<b>x</b>", "$x$"], None),
        ("cost", ["$1.50", "$ -", "$(7.00)"], [1.5, 0, -7]),
        ("Order date", ["45322", "45323"], list(CLEAN.day[:2])),
        ("day", ["45322", "45323"], list(CLEAN.day[:2])),
        ("sales per day", ["45322", "45323"], [45322, 45323]),
        ("date", ["20240131", "20240201"], list(CLEAN.day[:2])),
        ("month", ["202401", "202402"], list(pd.to_datetime(["2024-01", "2024-02"]))),
        ("part", ["202401", "202402"], [202401, 202402]),
        ("period", [f"2024{m:02}" for m in range(1, 13)], list(MONTHS)),
        ("name", ["Vero", "Vero"], None),
        ("sales to date", ["45322", "45323"], [45322, 45323]),
    ],
)
def test_columns_that_resemble_something_else(name, cells, values):
    table = read(pd.DataFrame({name: cells, "n": 1}).to_csv(index=False))
    assert table[name].tolist() == (values or cells)


def test_a_windows_file_full_of_symbols():
    table = read(("cost,heat\n" + "£5,12°\n£16.50,3°\n" * 50).encode("cp1252"))
    assert table[:2].to_dict("list") == {"cost": [5, 16.5], "heat": [12, 3]}


def test_numeric_and_repeated_names():
    assert list(read("a,2019,2020\nx,1,2\nz,3,4\nw,5,6\n")) == ["a", "2019", "2020"]
    assert list(read("a,a,\n1,2,3\n4,5,6\n")) == ["a", "a (2)", "column 3"]


def test_row_names_from_r():
    table = read('"a"\t"b"\n"Fiat"\t1\t2\n"Saab"\t3\t4\n')
    assert table.iloc[1].to_dict() == {"column 1": "Saab", "a": 3, "b": 4}


def test_a_text_file_that_is_named_like_a_workbook():
    with saved(TEXT, "export.xls") as path:
        assert_frame_equal(read_table(path), CLEAN)


def test_a_last_row_that_is_the_sum_by_chance():
    assert len(read("gain\n3\n-4\n2\n1\n-5\n4\n1\n2\n")) == 8


def test_nothing_changes_silently():
    notes = " ".join(read("Sales\n\na;b;\n1,5 €;?;\n2 €;7;\n").attrs["notes"])
    for change in ["'Sales'", "empty row", "empty column", "commas", "'€'", "'?'"]:
        assert change in notes


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "empty"),
        ("a,b\n", {}, "no rows"),
        ("<html><table><tr><td>1", {}, "is a web page"),
        (b"PK\x03\x04" + bytes(26) + b"mimetype", {}, "is an OpenDocument file"),
        ("%PDF-1.7", {}, "is a PDF"),
        ('a,b\n1,"open\n2,x\n', {"delimiter": ","}, "Line 2.*quotation mark"),
        ("a,b\n13/02/2024,1\n02/14/2024,2\n15/02/2024,3\n", {}, "on line 3"),
    ],
)
def test_one_clear_message(content, options, message):
    with pytest.raises(TableError, match=message):
        read(content, **options)


def test_a_missing_file(tmp_path):
    (tmp_path / "loans.csv").touch()
    with pytest.raises(TableError, match="no file.*Did you mean 'loans.csv'"):
        read_table(tmp_path / "loan.csv")


def test_too_many_rows_are_refused_before_parsing(monkeypatch):
    monkeypatch.delattr(delimited, "Grid")
    with pytest.raises(TableError, match="the limit is 5,000,000"):
        read(b"a,b\n" + b"1,2\n" * 5_000_001)


@seeded
@given(
    cents=st.lists(st.integers(-(10**12), 10**12), min_size=2, max_size=8),
    marks=st.sampled_from([",.", ".,", " ,", "'."]),
    form=st.sampled_from(["{}", "${}", "{} €", "{}%"]),
    delimiter=st.sampled_from(",;\t"),
)
def test_numbers_survive_any_style(cents, marks, form, delimiter):
    style = str.maketrans(",.", marks)
    cells = [form.format(f"{cent / 100:,.2f}".translate(style)) for cent in cents]
    table = pd.DataFrame({"item": "x", "amount": cells, "shop": "z"})
    amounts = read(table.to_csv(index=False, sep=delimiter)).amount
    assert amounts.tolist() == [cent / 100 for cent in cents]


@seeded
@given(
    days=st.lists(
        st.dates(datetime(1900, 1, 1).date(), datetime(2099, 1, 1).date()),
        min_size=1,
        max_size=6,
    ),
    form=st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y/%m/%d", "%b %d %Y"]),
)
def test_dates_are_read_rightly_or_not_at_all(days, form):
    text = "day,shop\n" + "".join(f"{day:{form}},x\n" for day in days)
    if form[-3:] == "/%Y" and max(day.day for day in days) <= 12:
        order = "dmy" if form.startswith("%d") else "mdy"
        if any(day.day != day.month for day in days):
            with pytest.raises(TableError, match="date_order"):
                read(text)
        assert read(text, date_order=order).day.dt.date.tolist() == days
    else:
        assert read(text).day.dt.date.tolist() == days


def test_other_chapters_do_not_load_the_reader():
    code = "import sys, fitbook; sys.exit('fitbook.own_data' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
