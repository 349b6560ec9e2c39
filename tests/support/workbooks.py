"""Workbooks for tests, written by another library than the one that reads them."""

import zipfile
from contextlib import contextmanager

import xlsxwriter


@contextmanager
def workbook(path, **sheets):
    """Writes each sheet's rows, and lets the test add to them. `(value, format)` is one cell."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    if isinstance(cell, tuple):
                        sheet.write(row, column, cell[0], book.add_format({"num_format": cell[1]}))
                    else:
                        sheet.write(row, column, cell)
        yield book


def write_workbook(path, **sheets):
    with workbook(path, **sheets):
        return path


def parts_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def edit_part(path, name, old, new):
    parts = parts_of(path)
    assert old in parts[name]
    parts[name] = parts[name].replace(old, new)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for each, content in parts.items():
            archive.writestr(each, content)
