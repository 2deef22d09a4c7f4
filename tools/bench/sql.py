"""The parts of the benchmark for ad hoc SQL, and for a database that holds many traces."""

from __future__ import annotations

import gzip
import sqlite3
from contextlib import closing
from functools import partial

from bench.measure import TOOLS, Bench, in_turns, query_seconds, run, show

# Each question as the view's users ask it, and with only the joins that it needs.
GROUPINGS = {
    "level": ("level", "level", "JOIN data_source USING (source_id) JOIN access_class USING (class_id)"),
    "CPU": ("cpu", "cpu", ""),
    "thread": ("tid", "tid", "JOIN thread USING (thread_id)"),
    "function": ("symbol", "name", "JOIN code_site USING (site_id) JOIN location USING (location_id) "
                                   "LEFT JOIN symbol USING (symbol_id)"),
    "page": ("addr & -4096", "addr & -4096", ""),
}


def view_of_format_1() -> str:
    """The statement that makes the first release's view `accesses`, under the name `released`."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.deserialize(gzip.decompress((TOOLS.parent / "tests/released/format-1.db.gz").read_bytes()))
        text, = db.execute("SELECT sql FROM sqlite_master WHERE name = 'accesses'").fetchone()
    return str(text).replace("CREATE VIEW accesses", "CREATE VIEW released")


def sql(bench: Bench) -> None:
    run(bench.convert(bench.trace("pebs", 2)))
    questions = {"counting": ("SELECT count(*) FROM accesses", "SELECT count(*) FROM access")}
    for name, (column, by_hand, joins) in GROUPINGS.items():
        questions[f"grouping by {name}"] = (f"SELECT {column}, count(*), sum(latency) FROM accesses GROUP BY 1",
                                            f"SELECT {by_hand}, count(*), sum(latency) FROM access {joins} GROUP BY 1")
    for name, queries in questions.items():
        view, joined = (query_seconds(bench.db, query) for query in queries)
        show(f"{name}: times the query written by hand", view / joined, most=1.6, detail=f"{view:.2f} s")

    with closing(sqlite3.connect(bench.db)) as db:
        db.execute(view_of_format_1())
    clients = [("perfmemdb query", [bench.program, "query", "--format", "csv", bench.db], ["accesses"]),
               ("sqlite3", ["sqlite3", "-csv", bench.db], ["accesses", "accesses_joined"])]
    for client, command, views in clients:
        costs = in_turns({view: partial(run, [*command, f"SELECT * FROM {view} LIMIT {bench.count(0.2)}"])
                          for view in (*views, "released")}, 3)
        for name in views:
            show(f"all of {name} in {client}: times format 1's", costs[name].seconds / costs["released"].seconds,
                 most=1.5, detail=f"{costs[name].seconds:.2f} s")


def history(bench: Bench) -> None:
    most = bench.count(0.0004) or 4
    traces = [bench.trace("pebs", 0.005, seed) for seed in range(most)]
    seconds = {}
    for count in most // 4, most:
        run(bench.convert(*traces[:count]))
        folder = bench.folder / "export"
        seconds[count] = in_turns({
            "report": partial(run, [bench.program, "report", bench.db]),
            "CTF export": lambda: run([bench.program, "export", bench.db, "--format", "ctf", "-o", bench.fresh(folder)])
        }, 3)
        bench.fresh(folder)
    for name, cost in seconds[most].items():
        show(f"{name}: time a trace at {most}, over that at {most // 4}",
             cost.seconds / most / (seconds[most // 4][name].seconds / (most // 4)), most=1.2,
             detail=f"{cost.seconds:.2f} s")
