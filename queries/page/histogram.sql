-- How is latency spread at the level? Every histogram of a trace has the same buckets, empty ones included.
WITH RECURSIVE span AS (
  SELECT min(latency_from) AS lowest, max(latency_from) AS highest FROM latency_summary WHERE trace_id = :trace_id
), bucket (place, latency_from) AS (
  SELECT 0, lowest FROM span
  UNION ALL
  SELECT place + 1, max(2 * latency_from, 1) FROM bucket, span WHERE latency_from < highest
), counted AS (
  SELECT place, latency_from, count(*) OVER () AS places,
         (SELECT sum(s.samples) FROM latency_summary AS s JOIN access_class AS c USING (class_id)
          WHERE s.trace_id = :trace_id AND s.latency_from = bucket.latency_from AND c.event_id = :event_id
            AND c.op = :op AND c.level = :bare_level AND c.outcome = :outcome AND c.remote = :remote) AS samples
  FROM bucket
), scaled AS (
  SELECT *, max(72e0 * samples / max(samples) OVER (), 1) AS height FROM counted
)
SELECT latency_from, max(latency_from - 1 + latency_from, 0) AS latency_to, samples,
       1e2 * place / places AS x, 92e0 / places AS width, 72 - height AS y, height,
       CASE WHEN place % ((places + 5) / 6) > 0 THEN NULL
            WHEN latency_from >= 1048576 THEN (latency_from / 1048576) || 'M'
            WHEN latency_from >= 1024 THEN (latency_from / 1024) || 'K'
            ELSE '' || latency_from END AS tick
FROM scaled
ORDER BY place;
