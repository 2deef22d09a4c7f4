SELECT trace_id, grain, position, event_id,
       sum(value) AS value, count(*) AS readings, count(problem) AS uncounted
FROM (
  SELECT c.*, g.column1 AS grain,
         CASE WHEN g.column1 = 'trace' THEN 0
              WHEN g.column1 = 'cpu' THEN c.cpu
              WHEN t.format LIKE 'perf-stat%' THEN c.time_ns
              ELSE t.start_ns + ((c.time_ns - t.start_ns) / t.bucket_ns + 1) * t.bucket_ns END AS position
  FROM counter AS c
  JOIN trace AS t USING (trace_id)
  JOIN (VALUES ('trace'), ('interval'), ('cpu')) AS g
)
WHERE position IS NOT NULL
GROUP BY 1, 2, 3, 4;
