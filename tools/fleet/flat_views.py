"""The views with a row for each sample, in a form that Spark runs.

Their stored SQL has a subquery for each column, which suits SQLite alone. Their twins give the same rows by joins.
"""

from __future__ import annotations

import re

FLAT_VIEWS = ("accesses", "other_samples")

SQLITE_WALL_TIME = re.compile(
    r"strftime\('[^']*', (\([^()]*\)) / 1000000000, 'unixepoch'\)\s+\|\| printf\(.*% 1000000\)")
# Spark's functions for times go by the session's time zone, and its dates do not.
SPARK_WALL_TIME = (r"CAST(date_from_unix_date(CAST(\1 DIV 86400000000000 AS INT)) AS STRING)"
                   r" || printf('T%02d:%02d:%02d.%06dZ', \1 DIV 3600000000000 % 24, \1 DIV 60000000000 % 60,"
                   r" \1 DIV 1000000000 % 60, \1 DIV 1000 % 1000000)")


def for_spark(name: str, sql: str) -> str:
    """The statement that creates this view."""
    if name in FLAT_VIEWS:
        return f"CREATE VIEW {name} AS SELECT * FROM {name}_joined"
    return SQLITE_WALL_TIME.sub(SPARK_WALL_TIME, sql)
