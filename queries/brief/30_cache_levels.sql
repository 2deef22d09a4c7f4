-- Which level served the accesses, and how slowly?
-- needs: samples
-- title: Cache levels (shares within each event and op; latency in cycles)
-- empty: No memory accesses were sampled.
SELECT event, op,
  CASE WHEN remote = 1 THEN 'remote ' ELSE '' END || level AS level,
  outcome, samples,
  round(sample_pct, 2) AS "%",
  round(latency_pct, 2) AS "lat %",
  round(latency_mean, 2) AS mean,
  latency_p50 AS p50,
  latency_p99 AS p99
FROM cache_levels
WHERE trace_id = :trace
LIMIT :limit;
