-- Which functions wait longest for memory or, without latencies, access it most?
WITH used AS (
  SELECT l.dso_id, l.symbol_id, sum(s.samples) AS samples, sum(s.samples * (c.contention IS NOT NULL)) AS contended,
         1e0 * sum(s.latency_sum) / sum(s.latency_samples) AS latency_mean,
         CASE WHEN :has_latency THEN total(s.latency_sum) ELSE total(s.samples) END AS cost
  FROM code_summary AS s
  JOIN location AS l USING (location_id)
  JOIN access_class AS c USING (class_id)
  WHERE s.trace_id = :trace_id
  GROUP BY l.dso_id, l.symbol_id
)
SELECT symbol.name AS symbol, dso.name AS dso, samples, contended, latency_mean,
       1e2 * cost / sum(cost) OVER () AS cost_pct, count(*) OVER () AS total, count(*) OVER () > :row_limit AS left_out
FROM used
LEFT JOIN dso ON dso.dso_id = used.dso_id
LEFT JOIN symbol ON symbol.symbol_id = used.symbol_id
ORDER BY cost DESC, samples DESC, used.dso_id, used.symbol_id
LIMIT :row_limit;
