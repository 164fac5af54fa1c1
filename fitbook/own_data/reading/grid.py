"""Where the rows and cells of a delimited text lie, and the limits on their number."""

import io
import re
from collections import Counter
from functools import partial
from itertools import compress, pairwise

import numpy as np
import pandas as pd

from fitbook.own_data.messages import TableError
from fitbook.own_data.reading.column import Cells

MAX_ROWS = 5_000_000
MAX_CELLS = 100_000_000
MAX_BYTES = 1_000_000_000
BLOCK = 10_000  # rows at a time, to stay in the cache
QUOTE, NEWLINE, ZERO, SPACE = b'"\n0 '
COMMON_GAPS = ["", "NA", "N/A", "NaN", "nan", "NULL", "null", "?"]
PLAIN = re.compile(r"-?(?!0\d)\d+(?:([.,])\d+)?(?:[eE][-+]?\d+)?")


def check_size(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise TableError(
            f"The file holds {size:,} {unit}, and the limit is {limit:,}. "
            "Save a part of it and read that."
        )


class Grid:
    """An index into UTF-8 text, so that only the cells in doubt become strings."""

    def __init__(self, data: bytes, separator: str) -> None:
        """`data` starts and ends with a line break."""
        self.data, self.separator = data, separator
        self.bytes = text = np.frombuffer(data, np.uint8)
        is_edge = (text == ord(separator)) | (text == NEWLINE)
        breaks = None
        self.is_well_quoted = True
        if b'"' in data:
            is_quote = text == QUOTE
            is_inside = np.logical_xor.accumulate(is_quote)
            is_loose = ~(is_edge | is_quote | is_inside)
            touches = (is_quote[1:] & is_loose[:-1]) | (is_quote[:-1] & is_loose[1:])
            self.is_well_quoted = not (is_inside[-1] or touches.any())
            breaks = ~is_inside[text == NEWLINE]
            is_edge &= ~is_inside
        check_size(int(np.count_nonzero(is_edge)) - 1, MAX_CELLS, "cells")
        self.edges = np.flatnonzero(is_edge)  # the byte before each cell
        self.firsts = np.flatnonzero(text[self.edges] == NEWLINE)  # each row's edge
        self.starts = self.edges[self.firsts] + 1
        self.fields = np.diff(self.firsts)  # how many cells each row has
        self.width = int(self.fields.max(initial=1))
        check_size(len(self.fields) * self.width, MAX_CELLS, "cells")
        lines = np.arange(len(self.firsts)) if breaks is None else breaks.nonzero()[0]
        self.lines = lines[:-1] + 1  # where each row starts in the file

    def _text(self, start: int, end: int) -> str:
        text = self.data[start:end].decode()
        return text[1:-1].replace('""', '"') if text[:1] == '"' else text

    def cells(self, rows: np.ndarray | list[int]) -> np.ndarray:
        """These rows as trimmed text, padded to one width."""
        cells = np.full((len(rows), self.width), "", object)
        for padded, row in zip(cells, rows):
            edges = self.edges[self.firsts[row] : self.firsts[row + 1] + 1].tolist()
            texts = [self._text(a + 1, b).strip() for a, b in pairwise(edges)]
            padded[: len(texts)] = texts
        return cells

    def empty(self) -> np.ndarray:
        """The rows with nothing in them, or only a rule such as ----+----."""
        mark = re.escape(self.separator.encode())
        blank = rb'\n[ \t\v\f"%b]*+(?:[+:]?[-=]{3}[-=+: %b]*+)?(?=\n)' % (mark, mark)
        starts = [match.start() + 1 for match in re.finditer(blank, self.data)]
        return np.isin(self.starts[:-1], starts)

    def holding(self, text: str, rows: np.ndarray) -> np.ndarray:
        """Those of the rows in which a text occurs."""
        found, word = [], text.encode()
        start = self.data.find(word, 1)
        while 0 < start < len(self.data):
            found.append(start)
            start = self.data.find(word, start + 1)
        holds = np.zeros(len(self.starts), bool)
        holds[np.searchsorted(self.starts, found, "right") - 1] = True
        return rows[holds[rows]]

    def _spans(
        self, rows: np.ndarray, position: int | list[int]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Where a column's cells start and end, inside any quotation marks."""
        edge = self.firsts[rows] + position
        starts, ends = self.edges[edge] + 1, self.edges[edge + 1]
        is_quoted = self.bytes[starts] == QUOTE
        return starts + is_quoted, ends - is_quoted

    def written(self, rows: np.ndarray, position: int) -> np.ndarray:
        texts = np.full(len(rows), "", object)
        reach = self.fields[rows] > position
        spans = zip(*(side.tolist() for side in self._spans(rows[reach], position)))
        texts[reach] = [self.data[a:b].decode().replace('""', '"') for a, b in spans]
        return texts

    def columns(self, rows: np.ndarray, positions: list[int]) -> list[Cells]:
        """Have pandas split the rows, and parse the columns that start as numbers."""
        head = self.cells(rows[:12]).T
        matches = {
            p: [PLAIN.fullmatch(cell) for cell in head[p] if cell not in COMMON_GAPS]
            for p in positions
        }
        hopeful = [p for p in positions if all(matches[p])]
        marks = Counter(m[1] for p in hopeful for m in matches[p] if m and m[1])
        mark = "," if marks[","] > marks["."] and self.separator != "," else "."
        runs = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)
        body = [self.data[self.starts[r[0]] : self.starts[r[-1] + 1]] for r in runs]
        fields = self.fields[rows]
        blocks = pd.read_csv(
            io.BytesIO(b"".join(body)),
            sep=self.separator,
            names=range(fields.max()),
            dtype={p: object for p in positions if p not in hopeful} or None,
            na_values=dict.fromkeys(hopeful, COMMON_GAPS),
            keep_default_na=False,
            skip_blank_lines=False,
            decimal=mark,
            low_memory=False,
            chunksize=BLOCK,
        )
        with blocks:
            parsed = pd.concat(blocks)
        columns, reach = [], fields.min()
        padded, rounded = self._zeros(rows, [p for p in hopeful if p < reach])
        for p in positions:
            cells = Cells(partial(self.written, rows, p))
            numbers = parsed[p].values if p in hopeful and p < reach else None
            if p < reach and numbers is None:
                cells = Cells(parsed[p].to_numpy)
            elif (
                numbers is not None
                and numbers.dtype.kind in "if"
                and not (p in padded or (np.abs(numbers) >= 1e15).any())
                and not (p in rounded and self._has_twins(numbers, rows, p))
            ):
                gaps: Counter[str] = Counter()
                if numbers.dtype.kind == "f" and (is_gap := np.isnan(numbers)).any():
                    starts, ends = self._spans(rows[is_gap], p)
                    gaps.update(self.written(rows[is_gap][ends > starts], p))
                used = mark if numbers.dtype.kind == "f" else ""
                cells = Cells(cells.written, numbers, used, head[p], gaps)
            columns.append(cells)
        return columns

    def _zeros(self, rows: np.ndarray, positions: list[int]) -> tuple[set, set]:
        """The columns with a cell such as 007, and those with one such as 1.10."""
        padded, rounded = np.zeros((2, len(positions)), bool)
        for start in range(0, len(rows) if positions else 0, BLOCK // 10):
            starts, ends = self._spans(
                rows[start : start + BLOCK // 10, None], positions
            )
            first, second = self.bytes[starts], self.bytes.take(starts + 1, mode="clip")
            padded |= ((first == ZERO) & (second - ZERO < 10) | (first == SPACE)).any(0)
            rounded |= (
                (self.bytes[ends - 1] == ZERO) & (self.bytes[ends - 2] >= ZERO)
            ).any(0)
        return set(compress(positions, padded)), set(compress(positions, rounded))

    def _has_twins(self, numbers: np.ndarray, rows: np.ndarray, position: int) -> bool:
        """Whether one number is written at two lengths."""
        if numbers.dtype.kind == "i":
            return False
        starts, ends = self._spans(rows, position)
        codes, lengths = pd.factorize(numbers)[0], ends - starts
        usual = np.zeros(len(codes) + 1, int)
        usual[codes] = lengths
        return bool(((usual[codes] != lengths) & (codes >= 0) & (numbers != 0)).any())
