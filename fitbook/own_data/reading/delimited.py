"""Read a CSV or TSV file into a grid."""

import csv
import gzip
import io
import re
from collections import Counter
from pathlib import Path
from statistics import median

import charset_normalizer

from fitbook.own_data.messages import TableError
from fitbook.own_data.reading.column import Notes, tidy
from fitbook.own_data.reading.grid import MAX_BYTES, MAX_ROWS, Grid, check_size

NO_DELIMITER = "\x1f"
# Offered every code page, the library reads "São Paulo" as Central European.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
# What other alphabets turn into as Western text: runs of accents, or odd letters.
GARBLED = re.compile(
    r"[À-ÿ]{3}|\b[À-ÿ]{2}\b|[ƒˆ˜ðþÐÞ]|[ìùŸ][a-z]|[³¹¾¥£¿][a-zÀ-ÿ]{2}(?![\w ]*\?)"
    r"|[À-ÿ¡-¬®¯±-¿‚‡‰]{4}"
)
NAME_ENCODING = (
    "Save the file as CSV UTF-8, or pass encoding='cp1251' (Cyrillic), 'cp1250' "
    "(Central European), 'cp1253' (Greek), 'cp1254' (Turkish), 'cp932' (Japanese), "
    "'gb18030' (Chinese) or 'cp1252' (Western)."
)


def read_delimited(
    path: Path, encoding: str | None, delimiter: str | None
) -> tuple[Grid, Notes]:
    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
        raw = file.read(MAX_BYTES + 1)
    check_size(len(raw), MAX_BYTES, "or more bytes")
    if len(raw) > MAX_ROWS:
        check_size(raw.count(b"\n" if b"\n" in raw else b"\r") - 1, MAX_ROWS, "rows")
    text, notes = _decode(raw, encoding)
    text = tidy(text.replace("\0", ""))
    text += "" if text.endswith("\n") else "\n"
    delimiter = delimiter or _find_delimiter(text[:100_000])
    grid = Grid(b"\n" + text.encode(), delimiter)
    quote = "'" if re.match(rf"'[^'\n]+'{re.escape(delimiter)}'", text) else '"'
    if not grid.is_well_quoted or delimiter == " " or quote == "'":
        grid = Grid(f"\n{_requoted(text, delimiter, quote)}".encode(), delimiter)
    return grid, notes


def _decode(raw: bytes, encoding: str | None) -> tuple[str, Notes]:
    if encoding:
        try:
            return raw.decode(encoding), ()
        except (LookupError, UnicodeError) as error:
            raise TableError(f"encoding={encoding!r} does not fit: {error}.") from None
    # The default threshold suits prose, and rejects a column of £ or ° as noise.
    matches = charset_normalizer.from_bytes(raw, cp_isolation=ENCODINGS, threshold=99)
    match = max(matches, key=lambda match: match.encoding == "utf_8", default=None)
    is_western = match is not None and match.encoding == "cp1252"
    if match is None or (is_western and GARBLED.search(str(match))):
        raise TableError(f"The file does not say its encoding. {NAME_ENCODING}")
    return str(match), ("Decoded the file as Western European.",) * is_western


def _find_delimiter(start: str) -> str:
    """Take the mark that most lines hold equally often. Commas lose a tie."""
    unquoted = re.sub(
        r'(?<![^\n,;\t| ])"(?:[^"]|"")*"', "x", "\n".join(start.split("\n", 60)[:60])
    )
    lines = [line for line in unquoted.split("\n") if line.strip()] or [""]

    def agreement(mark: str) -> int:
        counts = Counter(line.count(mark) for line in lines if mark in line)
        return max(counts.values(), default=0)

    mark = max("\t;|,", key=agreement)
    is_rare = mark not in lines[-1] and 2 * agreement(mark) <= len(lines)
    is_in_numbers = mark == "," and all(
        re.fullmatch(r"\D{0,4}[\d. ]+(?:(?:,\d{3})*(?:\.\d+)?|,\d+)\D{0,4}", line)
        for line in lines[1:]
        if mark in line
    )
    if mark in lines[0] or not (is_rare or is_in_numbers):
        return mark
    _refuse_spaced_columns(lines)
    return NO_DELIMITER


def _refuse_spaced_columns(lines: list[str]) -> None:
    """A printed table has several names above lines of several numbers."""
    words = [line.split() for line in lines]
    numbers = [sum(bool(re.fullmatch(r"-?[\d.]+", w)) for w in line) for line in words]
    is_table = "  " in lines[0].strip() or len({*map(len, words[1:-1])}) == 1
    if is_table and len(words[0]) > 2 and not numbers[0] and median(numbers) >= 2:
        raise TableError(
            "The columns seem to be separated by spaces. Pass delimiter=' ' if no cell "
            "is empty or has an unquoted space, or else export the table as CSV. If "
            "it is all one column, pass delimiter='\\t'."
        )


def _requoted(text: str, delimiter: str, quote: str) -> str:
    r"""Give 5" disks, "say \"hi\"" and a space before a quote the standard form."""
    for attempt in dict.fromkeys([text, text.replace('\\"', '""')]):
        reader = csv.reader(
            io.StringIO(attempt),
            delimiter=delimiter,
            quotechar=quote,
            skipinitialspace=True,
            strict=True,
        )
        standard, line = io.StringIO(), 1
        writer = csv.writer(standard, delimiter=delimiter, lineterminator="\n")
        try:
            for row in reader:
                writer.writerow(row)
                line = reader.line_num + 1
            return standard.getvalue()
        except csv.Error as error:
            reason = error
    raise TableError(
        f"Line {line} cannot be split into cells ({reason}). "
        "Look there for a quotation mark without its partner."
    )
