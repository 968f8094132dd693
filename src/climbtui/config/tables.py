"""Reads a spreadsheet's rows, as CSV or TSV. Every cell is text."""

from __future__ import annotations

import csv
from collections.abc import Callable, Iterator
from io import StringIO
from itertools import islice

from climbtui.base.errors import BadInput
from climbtui.base.text import one_line
from climbtui.config.document import SIZE_LIMIT, VALUE_LIMIT, too_many_values

_TITLE_ROWS = 20  # a spreadsheet may have this many rows above its header


def table_rows(
    text: str, name: str, column: str, field_names: Callable[[list[str], str], list[str]]
) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row's place, and its cells under the names that `field_names` gives the headings."""
    csv.field_size_limit(SIZE_LIMIT)
    delimiter, above = _find_header(text, name, column)
    reader = csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line, values = 1, 0
    try:
        headings = [cell.strip() for cell in next(islice(reader, above, None))]
        header = field_names(headings, name)
        width = max(index for index, heading in enumerate(header, 1) if heading)
        line = reader.line_num + 1
        for cells in reader:
            first_line, line = line, reader.line_num + 1
            if (values := values + (len(cells) or 1)) > VALUE_LIMIT:
                raise too_many_values(name)
            cells = [cell.strip() for cell in cells]
            if not any(cells) or cells == headings:  # two exports, one after the other, have two headers
                continue
            where = f"{name}:{first_line}"
            if any(cells[width:]):
                raise BadInput(
                    f"{where}: this row has more cells than the header. "
                    f"Put double quotes round a cell that holds `{delimiter}`."
                )
            if len(cells) < width:
                raise BadInput(f"{where}: this row has fewer cells than the header. Complete or remove it.")
            yield where, {field: cell for field, cell in zip(header, cells, strict=False) if field}
    except csv.Error as error:
        raise BadInput(f"{name}:{line}: not valid CSV: {error}. Check the row's double quotes.") from None


def heading_key(name: str) -> str:
    """The same for `Expect JSON`, `expect-json` and `expect_json`."""
    return "_".join(name.lower().replace("-", " ").split())


def _find_header(text: str, name: str, column: str) -> tuple[str, int]:
    """The delimiter and the first row that names the task column. A title, alone in its row, comes last."""
    found = []
    for delimiter in ",;\t|":
        rows = csv.reader(StringIO(text[:100_000]), delimiter=delimiter, skipinitialspace=True)
        for number, cells in enumerate(islice(rows, _TITLE_ROWS)):
            if heading_key(column) in map(heading_key, cells):
                found.append(((sum(map(bool, cells)) == 1, number, -len(cells)), delimiter))
    if not found:
        first = one_line(text.strip().partition("\n")[0], 100)
        raise BadInput(
            f"{name} has no column `{column}`; it starts `{first}`. "
            "Add a header row, or name the column in `tasks.task_column`."
        )
    (_, number, _), delimiter = min(found, key=lambda header: header[0])
    return delimiter, number
