from pathlib import Path

import pytest

from driftwatch.documents.csv import parse_csv, safe_cell
from driftwatch.documents.sheets import column_name
from driftwatch.records.faults import UserError


def rows_of(text):
    return list(parse_csv(text, Path("sheet.csv"), {"case_id", "input"}.__contains__).rows)


@pytest.mark.parametrize(
    "text",
    [
        'case_id,input\na,"x, y; z"\n',
        'case_id;input\r\na;"x, y; z"\r\n',
        "case_id\tinput\ra\tx, y; z\r",
        "case_id|input\na|x, y; z",
        'sep=;\ncase_id;input\na;"x, y; z"',
        'Input\nOur cases, as of May; draft,\n,\n\nCase ID,INPUT \n\n,\na,"x, y; z"\n , \n',
        'case_id, input\na, "x, y; z"',
        ',case_id,input,,\n,a,"x, y; z",,\n',
        'case_id,input\ncase_id,input\na,"x, y; z"\n',
    ],
)
def test_each_way_of_saving_a_table_gives_the_same_row(text):
    assert rows_of(text) == [{"case_id": "a", "input": "x, y; z"}]


def test_cells_stay_whole_and_rows_know_their_first_line():
    rows = rows_of('title\ncase_id,input\r\na,"one\r\n\r\n""two"""\r\nb, spaced \r\nc')
    assert [row.get("input") for row in rows] == ['one\n\n"two"', " spaced ", None]
    assert [row.line for row in rows] == [3, 6, 7]


def test_a_long_cell_is_read():
    assert len(rows_of(f"case_id,input\na,{'x' * 200_000}")[0]["input"]) == 200_000


def test_text_split_by_a_comma_is_a_fault_and_later_rows_are_still_read():
    fault, row = rows_of("case_id,input\na,one, two\nb,three")
    assert (fault.place.line, row["input"]) == (2, "three")


def test_an_open_quote_is_blamed_on_the_row_where_it_opens():
    _, fault = rows_of('case_id,input\na,fine\nb,"open\nc,swallowed\n')
    assert fault.place.line == 3
    assert "quote" in fault.message


def test_two_columns_of_one_name_are_refused():
    with pytest.raises(UserError, match="two columns are named `case_id`"):
        rows_of("case_id,input,Case ID\n")


@pytest.mark.parametrize("heading", ["Case ID", " case-id ", "caseId", "CASE_ID", "Case\xa0id:"])
def test_headings_are_normalised(heading):
    assert column_name(heading) == "case_id"


def test_a_key_after_a_dot_keeps_its_spelling():
    assert column_name("Input.userName") == "input.userName"


@pytest.mark.parametrize("text", ["=SUM(A1)", "+cmd", "-2+3", "@x", "\tx", "\rx", " =1"])
def test_a_formula_is_written_as_text(text):
    assert safe_cell(text) == f"'{text}"


@pytest.mark.parametrize("text", ["plain", "'tis", "-5", "-0.25", "", "a=b"])
def test_other_cells_are_left_alone(text):
    assert safe_cell(text) == text
