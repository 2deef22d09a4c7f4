WITH RECURSIVE powers (low) AS (
  SELECT 0 UNION ALL SELECT max(1, low * 2) FROM powers WHERE low < 1 << 62
)
SELECT a.trace_id,
       (SELECT max(low) FROM powers WHERE low <= a.latency) AS latency_from,
       data_source.class_id,
       count(*) AS samples,
       sum(coalesce(a.period, event.period)) AS period_sum,
       count(a.latency) AS latency_samples,
       sum(a.latency) AS latency_sum
FROM access AS a
JOIN data_source USING (source_id)
JOIN event USING (event_id)
WHERE a.latency IS NOT NULL
GROUP BY 1, 2, 3;
