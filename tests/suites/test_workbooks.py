import subprocess
import sys
from datetime import UTC, date, datetime, time, timedelta

import pytest

from driftwatch.documents.files import MAX_FILE_BYTES
from driftwatch.documents.limits import MAX_ENTRY_VALUES, MAX_FILE_VALUES
from driftwatch.documents.tree import as_json
from driftwatch.records.faults import UserError
from driftwatch.suites.case_removal import without_cases
from driftwatch.suites.cases import read_cases
from driftwatch.suites.discovery import find_case_files
from driftwatch.suites.labels import Labels
from driftwatch.suites.labels_sheets import Defaults, read_rows
from tests.support.importing import imported, losses, passes
from tests.support.workbooks import edit_part, parts_of, workbook, write_workbook

HEADER = ["Case ID", "Input", "Expected"]
SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "cases.xlsx"


def read(path):
    """The cases in the file's folder, then the faults and the warnings as text."""
    root, warnings = path.parent, []
    cases, faults = read_cases(find_case_files(["."], root), root, warnings=warnings)
    return cases, *([str(f).removeprefix(f"{root}/") for f in each] for each in (faults, warnings))


def cases_in(path):
    cases, faults, _ = read(path)
    assert faults == []
    return cases


def test_a_workbook_gives_the_same_cases_as_a_clean_file(path, tmp_path):
    rows = [
        [],
        [None, "Refund cases, March"],
        [None, *HEADER, "Checks", "Smoke", "input_file"],
        [None, 7, "Two\r\nlines", None, "contains: 30 days", True],
        [None, " "],
        [None, *HEADER, "Checks", "Smoke", "input_file"],
        [None, "b", 12, 0.5, None, False],
    ]
    clean = tmp_path / "clean/cases.yaml"
    clean.parent.mkdir()
    clean.write_text(
        '- {id: 7, input: "Two\\nlines", checks: [{contains: 30 days}], smoke: true}\n'
        "- {id: b, input: 12, expected: 0.5}"
    )
    assert cases_in(write_workbook(tmp_path / "book/cases.xlsx", Cases=rows)) == cases_in(clean)


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (42.0, "42"),
        (0.1 + 0.2, "0.3"),
        (0.00001, "0.00001"),
        (123456789012345, "123456789012345"),
        ((7, "000"), "007"),
        ((3.1, "0.00"), "3.10"),
        ((2.675, "0.00"), "2.68"),
        ((2.5, "0.0#"), "2.5"),
        ((0.15, "0%"), "15%"),
        ((-1200, "#,##0"), "-1,200"),
        ((1200.5, '"$"#,##0.00'), "$1,200.50"),
        ((-8, '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)'), "($8.00)"),
        ((8, "#,##0.00\\ [$€-407]"), "8.00 €"),
        ((30, '0 "days"'), "30 days"),
        ((21340012, "00000\\-0000"), "02134-0012"),
        (("007", "@"), "007"),
        (True, "TRUE"),
        ((date(2026, 3, 12), "dd/mm/yyyy"), "2026-03-12"),
        ((datetime(2026, 3, 12, 9, 30), "m/d/yy h:mm"), "2026-03-12 09:30"),  # noqa: DTZ001
        ((time(9, 30, 5), "h:mm:ss"), "09:30:05"),
        ((timedelta(hours=36), "[h]:mm"), "36:00:00"),
    ],
)
def test_a_number_is_read_as_shown_and_a_date_in_iso_form(path, cell, text):
    rows = [["id", "input.x", "expected"], ["a", cell, cell]]
    (case,) = cases_in(write_workbook(path, Cases=rows))
    assert as_json([case.input, case.expected]) == [{"x": text}, text]


def test_an_expected_field_is_the_number_however_it_is_shown(path):
    header = ["id", "input", "expected.price", "expected.rate", "expected.ok", "expected.zip"]
    row = ["a", "x", (1200, '"$"#,##0.00'), (0.15, "0%"), True, (2134, "00000")]
    (case,) = cases_in(write_workbook(path, Cases=[header, row]))
    assert as_json(case.expected) == {"price": 1200, "rate": 0.15, "ok": True, "zip": "02134"}


def test_dates_that_count_from_1904_are_the_same_dates(path):
    write_workbook(path, Cases=[HEADER, ["a", "x", (1, "yyyy-mm-dd")]])
    edit_part(path, "xl/workbook.xml", b"<workbookPr", b'<workbookPr date1904="1"')
    assert cases_in(path)[0].expected == "1904-01-02"


def test_each_visible_sheet_of_cases_is_read_and_the_others_are_named(path):
    sheets = {
        "About": [["Column", "Meaning"], ["Input", "What is asked"]],
        "Refunds": [HEADER, ["a", "x", "y"], ["filtered", "x", "y"]],
        "Old": [HEADER, ["a", "x", "y"]],
        "Lists": [["low"], ["high"]],
        "Empty": [],
        "Shipping": [["Input", "ID"], ["x", "b"]],
    }
    with workbook(path, **sheets) as book:
        book.get_worksheet_by_name("Old").hide()
        book.get_worksheet_by_name("Lists").hide()
        book.get_worksheet_by_name("Refunds").set_row(2, options={"hidden": True})
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Lists!A1:A2"})
        book.add_chartsheet().set_chart(chart)
    cases, faults, (about, old) = read(path)
    assert ([case.case_id for case in cases], faults) == (["a", "filtered", "b"], [])
    assert about.startswith("cases.xlsx[About]: the sheet has no header")
    assert old.startswith("cases.xlsx[Old]: the sheet is hidden")


def test_a_fault_names_the_sheet_and_the_row(path):
    second = [["Title"], [*HEADER, "Smoke"], ["a", "x"], ["b", "x", None, "maybe"]]
    third = [["Input", "Expected"], ["x", "y"]]
    _, faults, _ = read(write_workbook(path, One=[HEADER, ["a", "x"]], Two=second, Three=third))
    assert faults[:2] == [
        "cases.xlsx[Two]:4: smoke must be true or false",
        "cases.xlsx[Three]:1: the header has no `case_id` column",
    ]
    assert faults[2].startswith("cases.xlsx[Two]:3: the id `a` is already used at")
    assert faults[2].endswith("cases.xlsx[One]:2")


def merged_sheet(path):
    rows = [[], ["Category", *HEADER], [], [None, "a", "x"], [None, "b", "x"], [], [None, "c", "x"]]
    with workbook(path, Cases=rows) as book:
        (sheet,) = book.worksheets()
        sheet.merge_range("A1:D1", "Input")
        sheet.merge_range("A3:D3", "The first section")
        sheet.merge_range("A4:A6", "policy")


def test_a_cell_merged_downwards_fills_its_rows_and_one_merged_across_is_a_heading(path):
    merged_sheet(path)
    found = [(case.case_id, case.category) for case in cases_in(path)]
    assert found == [("a", "policy"), ("b", "policy"), ("c", "default")]


def test_a_merge_of_a_whole_column_and_a_wrong_stated_size_do_no_harm(path):
    merged_sheet(path)
    edit_part(path, SHEET, b'"A4:A6"', b'"A4:A1048576"')
    edit_part(path, SHEET, b'<dimension ref="A1:D7"', b'<dimension ref="A1"')
    assert [case.category for case in cases_in(path)] == ["policy"] * 3


def test_a_formula_gives_its_saved_result(path):
    with workbook(path, Cases=[[*HEADER, "Remarks"], [None, "x"]]) as book:
        (sheet,) = book.worksheets()
        sheet.write_formula("A2", '="case-"&ROW()', None, "case-2")
        sheet.write_formula("C2", "=6*7", None, 42)
        sheet.write_formula("D2", "=NA()", None, "#N/A")
    (case,) = cases_in(path)
    assert (case.case_id, case.expected, case.metadata) == ("case-2", "42", None)


@pytest.mark.parametrize(
    ("result", "words"), [(0, "never saved"), ("", "never saved"), ("#REF!", "the error #REF!")]
)
def test_a_formula_with_no_good_result_is_refused(path, result, words):
    with workbook(path, Cases=[HEADER, ["a", "x"]]) as book:
        book.worksheets()[0].write_formula("C2", "=6*7", None, result)
    (fault,) = read(path)[1]
    assert fault.startswith("cases.xlsx[Cases]:2: the cell C2 ")
    assert words in fault


def test_a_formula_that_was_calculated_can_give_zero(path):
    write_workbook(path, Cases=[HEADER, ["a", "x", "=1-1"]])
    edit_part(path, "xl/workbook.xml", b' fullCalcOnLoad="1"', b"")
    assert cases_in(path)[0].expected == "0"


@pytest.mark.parametrize(
    ("row", "words"),
    [
        (["a", 4111111111111111], "B2 holds a number of over 15"),
        (["a", "x", "y", "z"], "D2 has no"),
    ],
)
def test_a_cell_that_would_be_misread_is_refused(path, row, words):
    assert words in read(write_workbook(path, Cases=[HEADER, row]))[1][0]


def test_lock_files_are_passed_over(path):
    write_workbook(path, Cases=[HEADER, ["a", "x"]])
    for name in ("~$cases.xlsx", ".~lock.cases.xlsx#", "._cases.xlsx"):
        path.with_name(name).write_bytes(b"\x05owner")
    assert len(cases_in(path)) == 1


def test_an_id_that_a_workbook_and_a_csv_file_share_is_refused(path):
    write_workbook(path, Cases=[["id", "input"], *([f"c{n}", "?"] for n in range(40))])
    (extra := path.with_name("cases-extra.csv")).write_text("id,input\nc7,again")
    cases, (fault,) = read_cases([path, extra], path.parent)
    assert (len(cases), "`c7` is already used" in fault.message) == (40, True)


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        *(((46093, number), "2026-03-12") for number in (27, 31, 57, 58, 81)),
        ((2.5, 'General" kg"'), "2.5 kg"),
        ((-2.5, 'General" kg"'), "-2.5 kg"),
        ((5551234567, "[<=9999999]###-####;(###) ###-####"), None),
        ((1.5, "# ?/?"), None),
    ],
)
def test_a_cell_is_read_as_it_shows_or_is_named(path, cell, shown):
    write_workbook(path, Cases=[["id", "input"], ["a", cell]])
    cases, faults = read_cases([path], path.parent)
    assert [case.input for case in cases] == ([shown] if shown else [])
    assert shown or "the cell B2 has the number format" in faults[0].message


def test_a_strict_workbook_and_a_fenced_csv_file_are_named(path):
    write_workbook(path, Cases=[["id", "input"], ["a", "?"]])
    usual = b"schemas.openxmlformats.org/spreadsheetml/2006/main"
    edit_part(path, "xl/workbook.xml", usual, b"purl.oclc.org/ooxml/spreadsheetml/main")
    (fenced := path.with_name("more.csv")).write_text("```csv\nid,input\nb,?\n```\n")
    strict, fence = read_cases([path, fenced], path.parent)[1]
    assert ("Strict Open XML" in strict.message, "Markdown fence" in fence.message) == (True, True)


def test_one_id_that_an_unrelated_csv_file_also_has_is_refused(path):
    write_workbook(path, Cases=[HEADER, ["a", "x"], ["b", "x"]])
    path.with_name("more.csv").write_text("id,input\na,y")
    assert "already used" in read(path)[1][0]


def test_a_workbook_with_no_cases_says_why(path):
    assert "no header with `case_id`" in read(write_workbook(path, Data=[["Q", "A"]]))[1][0]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"id,input\na,x", "not an .xlsx workbook"),
        (b"", "not an .xlsx workbook"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "has a password"),
    ],
)
def test_another_kind_of_file_is_refused(path, content, words):
    path.write_bytes(content)
    assert words in read(path)[1][0]


@pytest.mark.parametrize(
    ("part", "after", "piece", "times", "words"),
    [
        (SHEET, b"<sheetData>", b" ", MAX_FILE_BYTES, "limit of 100 MB"),
        (SHEET, b"<sheetData>", b"<row/>", MAX_FILE_VALUES, "limit of 4,000,000 values"),
        ("xl/styles.xml", b"</fonts>", b"<a/>", MAX_ENTRY_VALUES, "limit of 200,000 values"),
        (SHEET, b"?>", b'<!DOCTYPE a [<!ENTITY b "c">]>', 1, "damaged"),
        (SHEET, b"<sheetData>", b"<row", 1, "damaged"),
    ],
)
def test_a_bomb_or_a_damaged_workbook_is_refused(path, part, after, piece, times, words):
    edit_part(write_workbook(path, Cases=[HEADER, ["a", "x"]]), part, after, after + piece * times)
    (fault,) = read(path)[1]
    assert words in fault


def test_openpyxl_is_not_imported_until_a_workbook_is_read():
    code = "import sys, driftwatch.engine.config.watch; sys.exit('openpyxl' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_taking_a_case_out_empties_its_row_and_changes_nothing_else(path):
    rows = [HEADER, *([f"c{n}", "x", (n, "0.00")] for n in range(2, 14))]
    with workbook(path, Cases=rows, Summary=[["=COUNTA(Cases!A:A)"]]) as book:
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Cases!C2:C13"})
        book.worksheets()[0].insert_chart("F1", chart)
        book.worksheets()[0].write_comment("B4", "Ask legal")
    before, cases = parts_of(path), cases_in(path)
    path.write_bytes(without_cases(path.read_bytes(), path, ["c2", "c13"], bytes))
    after = parts_of(path)
    assert cases_in(path) == cases[1:-1]
    assert [name for name in before if before[name] != after[name]] == [SHEET]
    assert b'<c r="A2"/><c r="B2"/><c r="C2" s="1"/></row>' in after[SHEET]


def test_a_row_that_other_cells_may_depend_on_is_not_taken_out(path):
    merged_sheet(path)
    with pytest.raises(UserError, match=r"\[Cases\]:4: .* merged cell.*delete the row yourself"):
        without_cases(path.read_bytes(), path, ["a"], bytes)
    with workbook(path, Cases=[HEADER, ["a", "x"], ["b"]]) as book:
        book.worksheets()[0].write_formula("B3", "=B2", None, "x")
    with pytest.raises(UserError, match="has formulas"):
        without_cases(path.read_bytes(), path, ["a"], bytes)


def labels_in(path):
    defaults = Defaults(["correct"], None, "first", False, datetime(2026, 1, 1, tzinfo=UTC))
    return read_rows(path, Labels(), defaults)


def test_labels_in_a_workbook_are_those_of_the_same_rows_in_csv(path):
    header = ["Input", "Output", "Label"]
    sheets = {
        "About": [["Write pass or fail under"], ["Label"]],
        "Monday": [["Round 1"], header, ["6 x 7?", 42, True], ["When?", None, (0, "0.00")]],
        "Tuesday": [header, ["Rate?", (0.15, "0%"), "Pass"], ["Later", "x"]],
        "Draft": [header, ["q", "a", "fail"]],
    }
    with workbook(path, **sheets) as book:
        book.get_worksheet_by_name("Draft").hide()
    clean = path.with_suffix(".csv")
    clean.write_text("input,output,label\n6 x 7?,42,pass\nWhen?,,fail\nRate?,15%,pass")
    found = labels_in(path)
    assert (found.labels, found.blank) == (labels_in(clean).labels, 1)
    assert found.unread == ("the hidden sheet Draft", "the sheet About")


def test_a_workbook_of_labels_says_what_is_wrong_and_where(path):
    write_workbook(path, About=[["Hello"]], Rows=[["input", "output", "grade"]])
    with pytest.raises(UserError, match=r"\[Rows\]:1: no column is named `label`"):
        labels_in(path)
    write_workbook(path, Rows=[["input", "output", "label"], ["q", "a", "maybe"]])
    with pytest.raises(UserError, match=r"\[Rows\]:2: `label` must be pass or fail"):
        labels_in(path)


@pytest.mark.parametrize(
    ("suffix", "variables", "reply"),
    [("", {"rate": "0.15"}, "true"), ("#More", {"q": "x"}, "a y"), ("#2", {"q": "x"}, "a y")],
)
def test_promptfoo_takes_the_first_sheet_or_the_one_it_names(path, suffix, variables, reply):
    first = [["rate", "__expected"], [(0.15, "0%"), True]]
    write_workbook(path, First=first, More=[["Tests"], ["q", "__expected"], ["x", "contains: y"]])
    config = {"promptfooconfig.yaml": f"tests: file://cases.xlsx{suffix}"}
    (case,) = imported(path.parent, config).cases
    assert case.input == variables
    assert passes(case, reply)
    assert not passes(case, "no")


def test_a_sheet_that_promptfoo_names_and_the_workbook_lacks_is_reported(path):
    write_workbook(path, First=[["q"], ["x"]])
    (loss,) = losses(imported(path.parent, {"config.yaml": "tests: file://cases.xlsx#Gone"}))
    assert "no sheet `Gone`; it has First" in loss
