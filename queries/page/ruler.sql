-- Which bytes label a line's picture? One at every eighth of it.
SELECT column1 * :line_size / 8 AS byte, column1 * 12.5 AS x
FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8));
