"""A sum over a million rows through `query_tables`, against DuckDB alone on a clean copy.

    python benchmarks/tables.py [--rows 1000000] [--rounds 5]

`query_tables` starts a process for each query, so there are two baselines: DuckDB in a new process,
with the start of Python and the import, and DuckDB in this one, with only a connection and the
query. CPU time counts every thread and child process. The cases take turns, and each figure is a
median. A first query has a new `Tables`, so nothing is cached.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from decimal import Decimal
from pathlib import Path

import duckdb

from callwright.toolkit import Tables

HEADER = "订单号,日期,地区,产品,数量,金额"
NEW, WARM = "DuckDB, new process", "DuckDB, already imported"


def write_files(folder, count):
    """The same rows, clean and as people save them. Returns their sum."""
    chance, total = random.Random(1), 0
    clean, saved = [HEADER], ["2025年销售明细", "导出人：财务部", "", HEADER]
    for number in range(count):
        month, day, cents = chance.randint(1, 12), chance.randint(1, 28), chance.randint(1, 10**6)
        what = f"{chance.choice(['华东', '华南', '华北'])},产品{number % 50},{number % 20 + 1}"
        clean.append(f"SO-{number:07},2025-{month:02}-{day:02},{what},{cents / 100:.2f}")
        saved.append(f'SO-{number:07},2025年{month}月{day}日,{what},"￥{cents / 100:,.2f}"')
        total += cents
    saved.append(f'合计,,,,,"￥{total / 100:,.2f}"')
    (folder / "clean.csv").write_bytes("\n".join(clean).encode())
    (folder / "saved.csv").write_bytes("\r\n".join(saved).encode("gbk"))
    return Decimal(total) / 100


def cases(folder):
    sql = f"SELECT sum(金额) FROM '{folder / 'clean.csv'}'"
    program = f"import duckdb; print(duckdb.sql({sql!r}).fetchall()[0][0])"
    yield NEW, lambda: subprocess.check_output([sys.executable, "-c", program], text=True)
    yield WARM, lambda: duckdb.connect().sql(sql).fetchall()[0][0]
    for name, label in (("clean", "Clean file"), ("saved", "As people save it")):
        tables = Tables(folder)

        def query(tables=tables, name=name):
            return tables.query_tables(f"SELECT sum(金额) AS total FROM {name}")["rows"][0]["total"]

        yield f"{label}, first query", query
        yield f"{label}, second query", query


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    walls, cpus = {}, {}
    with tempfile.TemporaryDirectory() as folder:
        total = write_files(Path(folder), options.rows)
        for _ in range(options.rounds):
            for name, case in cases(Path(folder)):
                began, used = time.perf_counter(), sum(os.times()[:4])
                answer = case()
                walls.setdefault(name, []).append(time.perf_counter() - began)
                cpus.setdefault(name, []).append(sum(os.times()[:4]) - used)
                assert round(Decimal(str(answer)), 2) == total, (name, answer, total)
    wall, cpu = ({n: statistics.median(t) for n, t in each.items()} for each in (walls, cpus))
    print(f"| {options.rows:,} rows | Wall, s | CPU, s | × new process: wall, CPU | × imported |")
    print("|---|--:|--:|--:|--:|")
    for name in wall:
        ratios = [f"{wall[name] / wall[b]:.1f}, {cpu[name] / cpu[b]:.1f}" for b in (NEW, WARM)]
        print(f"| {name} | {wall[name]:.2f} | {cpu[name]:.2f} | {' | '.join(ratios)} |")


if __name__ == "__main__":
    main()
