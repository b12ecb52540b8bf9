"""What a query can name and reach, and where it is stopped."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.tables import in_process, rows, save, tables  # noqa: F401
from support.toolkit import refusal

from callwright import ToolContext
from callwright.toolkit import Tables
from callwright.toolkit.tables import results, staging
from callwright.toolkit.tables.sql import mentions

# ruff: noqa: F811
SALES = "region,amount\nEast,0.1\nEast,0.2\nWest,5\n"


@pytest.mark.parametrize(
    ("sql", "names"),
    [
        (
            "SELECT a, b FROM x, y AS z JOIN w ON a = b, v WHERE c IN (1, 2) ORDER BY a, b",
            "x y w v",
        ),
        ("FROM 'it''s.csv' JOIN \"a b\" USING (c, d) JOIN `e` ON 1", "it's.csv a b e"),
        ("SELECT * FROM data/2025-03.csv, read_csv('b.csv')", "data/2025-03.csv b.csv"),
        ("SELECT extract(year FROM d), a IS DISTINCT FROM 'b' FROM order -- FROM x", "order"),
        ("WITH a AS (FROM x) SELECT 'FROM q' FROM (SELECT b, c FROM y), (FROM z)", "x y z"),
        ("PIVOT x ON a USING sum(b), sum(c)", "x"),
        ("SELECT * FROM x PIVOT (sum(b) FOR a IN ('y', 'z'))", "x"),
    ],
)
def test_the_tables_that_a_query_names(sql, names):
    assert " ".join(mention.name for mention in mentions(sql)) == names


def test_a_table_is_named_after_its_file(tables):
    for name in ("Sales.csv", "old/2024 sales.csv", "twin.csv", "twin.tsv"):
        save(tables, SALES, name)
    save(tables, SALES.replace(",", "\t"), "export.txt")
    ways = ["sales", "Sales.csv", "'./Sales.csv'", "old_2024_sales", "twin_tsv", "'export.txt'"]
    sql = " UNION ALL ".join(f"SELECT sum(amount) FROM {way}" for way in ways)
    assert rows(tables, f"{sql};") == [[5.3]] * len(ways)
    assert refusal(lambda: tables.query_tables("FROM twin")).endswith(
        "The tables are: Sales, twin_csv, twin_tsv, old_2024_sales."
    )
    wrong = refusal(lambda: tables.query_tables("SELECT sum(price) FROM sales"))
    assert "price" in wrong and wrong.endswith("sales has region, amount.")


def test_a_listing_has_types_units_and_first_rows_and_names_what_it_cannot_read(tables):
    save(tables, "day,price\n2025-03-01,¥1.50\n")
    save(tables, "no workbook", "broken.xlsx")
    listed, broken = tables.list_tables()["tables"]
    assert listed == {
        "table": "t",
        "file": "t.csv",
        "row_count": 1,
        "columns": {"day": "DATE", "price": "DECIMAL (¥)"},
        "first_rows": [["2025-03-01", 1.5]],
        "notes": [],
    }
    assert broken["file"] == "broken.xlsx" and "damaged" in broken["error"]


def test_only_a_named_file_is_read_and_only_once_while_it_is_unchanged(tables, monkeypatch):
    read, from_text = [], staging.from_text
    monkeypatch.setattr(staging, "from_text", lambda *a: read.append(a[1]) or from_text(*a))
    save(tables, SALES)
    save(tables, SALES, "amount.csv")
    assert rows(tables, "SELECT sum(amount) FROM t") == [[5.3]]
    # These use columns that they do not name.
    assert rows(tables, "FROM t WHERE amount > 1") == [["West", 5]]
    assert rows(tables, "PIVOT t ON region USING sum(amount)") == [[0.3, 5]]
    assert read == ["t.csv"]
    save(tables, SALES.replace("5", "6"))
    assert rows(tables, "SELECT t FROM t WHERE amount > 1") == [[{"region": "West", "amount": 6}]]


def test_a_query_changes_nothing_and_reaches_nothing_else(in_process, tmp_path):
    (tmp_path / "work").mkdir()
    (tmp_path / "secret.csv").write_text("key\nhunter2\n")
    (tmp_path / "work" / "link.csv").symlink_to(tmp_path / "secret.csv")
    save(tables := Tables(tmp_path / "work"), SALES)
    for sql, said in [
        ("DELETE FROM t", "cannot be changed"),
        ("SELECT 1; SELECT 2", "one SELECT"),
        (f"COPY (PIVOT t ON region) TO '{tmp_path}/out.csv'", "one SELECT"),
        (f"FROM read_text('{tmp_path}/secret.csv')", "only the tables"),
        (f"FROM '{tmp_path}/secret.csv'", "The tables are: t."),
        ("FROM link", "The tables are: t."),
    ]:
        assert said in refusal(lambda sql=sql: tables.query_tables(sql))
    assert not (tmp_path / "out.csv").exists()
    settings = ("enable_external_access", "autoload_known_extensions", "lock_configuration")
    found = rows(tables, "SELECT " + ", ".join(f"current_setting('{name}')" for name in settings))
    assert found == [[False, False, True]]


def test_an_attachment_is_seen_only_in_its_own_conversation(tables):
    ann, bob = (ToolContext(attachments={"pay.csv": f"who,pay\n{who},1\n"}) for who in "AB")
    assert rows(tables, "SELECT who FROM pay", context=ann) == [["A"]]
    assert rows(tables, "SELECT who FROM pay", context=bob) == [["B"]]
    assert "No CSV or Excel file" in refusal(lambda: tables.query_tables("FROM pay"))
    assert rows(tables, "SELECT table_name FROM information_schema.tables") == []


def test_values_arrive_whole_and_a_result_has_a_limit(tables, monkeypatch):
    sql = """SELECT 12345678901234567.89 AS a, 1 AS a, 'nan'::DOUBLE AS b,
        TIMESTAMPTZ '2025-03-01 08:00:00+08' AS c"""
    result = tables.query_tables(sql)
    assert result["rows"] == [
        {"a": "12345678901234567.89", "a_2": 1, "b": "nan", "c": "2025-03-01"}
    ]
    monkeypatch.setattr(results, "MAX_ROWS", 10)
    assert "over 10 rows" in refusal(lambda: tables.query_tables("FROM range(11)"))


def test_queries_run_at_once_in_processes_without_keys(tmp_path, monkeypatch):
    started, popen = [], subprocess.Popen
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test")
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(k) or popen(*a, **k))
    save(tables := Tables(tmp_path), SALES)
    queries = ["SELECT sum(amount) FROM t", "SELECT max(region) FROM t"]
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(lambda sql: rows(tables, sql), queries)) == [[[5.3]], [["West"]]]
    assert len(started) == 2 and not any("OPENAI_API_KEY" in each["env"] for each in started)
    assert os.listdir(tmp_path) == ["t.csv"]


def test_a_query_is_stopped_at_its_limits(tmp_path):
    endless = "SELECT sum(a.range * b.range) FROM range(1000000) a, range(1000000) b"
    assert "after 0.5 s" in refusal(lambda: Tables(tmp_path, timeout=0.5).query_tables(endless))
    large = "SELECT repeat('x', 20000) || range FROM range(30000)"
    assert "over 200 MB" in refusal(lambda: Tables(tmp_path, memory_mb=200).query_tables(large))
