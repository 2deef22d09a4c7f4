SELECT trace_id, event_id, op, level, outcome, remote,
       min(CASE WHEN place * 100 >= total * 50 THEN latency END) AS p50,
       min(CASE WHEN place * 100 >= total * 95 THEN latency END) AS p95,
       min(CASE WHEN place * 100 >= total * 99 THEN latency END) AS p99
FROM (
  SELECT c.trace_id, c.event_id, op, level, outcome, remote, latency,
         row_number() OVER (same_row ORDER BY latency) AS place,
         count(*) OVER same_row AS total
  FROM access
  JOIN data_source USING (source_id)
  JOIN access_class AS c USING (class_id)
  WHERE latency IS NOT NULL
  WINDOW same_row AS (PARTITION BY c.event_id, op, level, outcome, remote)
)
GROUP BY 1, 2, 3, 4, 5, 6;
