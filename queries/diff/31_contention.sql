-- title: Contention that changed, in accesses a second
SELECT change || CASE WHEN allowed THEN ', allowed' ELSE '' END AS change,
       CAST(round(before_rate) AS INTEGER) AS before, CAST(round(after_rate) AS INTEGER) AS after,
       sharing, reader_field AS field, reader, writer_field AS written, writer, line
FROM contention_changes WHERE benchmark = :benchmark AND change NOT IN ('same', 'unknown')
ORDER BY after_rate < before_rate, abs(after_rate - before_rate) DESC;
