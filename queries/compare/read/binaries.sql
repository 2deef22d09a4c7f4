-- How much was known of each binary: 0 nothing, 1 symbols, 2 debug information.
SELECT d.trace_id, d.name, max((l.symbol_id IS NOT NULL) + (l.source_line IS NOT NULL))
FROM location AS l JOIN dso AS d USING (dso_id)
GROUP BY d.dso_id;
