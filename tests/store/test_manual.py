import re
from pathlib import Path

from sqlalchemy import text

from driftwatch.engine.measuring.spending import USD_A_DAY
from driftwatch.store.schema import metadata
from tests.store.samples import add_result

PAGE = (Path(__file__).parents[2] / "docs" / "store.md").read_text()


def test_every_column_is_documented():
    for name, table in metadata.tables.items():
        (row,) = re.findall(rf"^\| `{name}` \|.*", PAGE, re.M)
        assert {column.name for column in table.columns} <= set(re.findall(r"`(\w+)`", row))


def test_each_example_query_finds_rows(store):
    with store.write() as session:
        add_result(session)
        session.totals.add("bot", {(USD_A_DAY, "2026-03-03"): 1.5})
    (examples,) = re.findall(r"```sql\n(.*?)```", PAGE, re.S)
    with store.engine.connect() as connection:
        assert [len(connection.execute(text(q)).all()) for q in examples.split("\n\n")] == [1] * 3
