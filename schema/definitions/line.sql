SELECT line_id,
       sum(contention IS NOT NULL AND op = 'load') AS contended_loads,
       sum(contention IS NOT NULL AND op = 'store') AS contended_stores,
       sum(contention IS 'local_hitm') AS local_hitm,
       sum(contention IS 'remote_hitm') AS remote_hitm,
       sum(contention IS 'local_peer') AS local_peer,
       sum(contention IS 'remote_peer') AS remote_peer,
       sum(op = 'load') AS loads,
       sum(op = 'store') AS stores,
       count(DISTINCT tid) AS threads,
       count(DISTINCT cpu) AS cpus,
       sum(CASE WHEN contention IS NOT NULL THEN latency END) AS latency_sum,
       sum(CASE WHEN contention IS NOT NULL THEN period END) AS period_sum
FROM accesses
WHERE line_id IS NOT NULL
GROUP BY line_id;
