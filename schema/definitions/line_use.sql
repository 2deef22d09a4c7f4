SELECT line_id, line_offset, site_id,
       sum(op = 'load') AS loads,
       sum(op = 'store') AS stores,
       sum(contention IS NOT NULL AND op = 'load') AS contended_loads,
       sum(contention IS NOT NULL AND op = 'store') AS contended_stores,
       sum(CASE WHEN contention IS NOT NULL THEN latency END) AS contended_latency_sum,
       sum(CASE WHEN contention IS NOT NULL THEN period END) AS contended_period_sum,
       count(latency) AS latency_samples,
       sum(latency) AS latency_sum
FROM accesses
WHERE line_id IS NOT NULL
GROUP BY line_id, line_offset, site_id, tid;
