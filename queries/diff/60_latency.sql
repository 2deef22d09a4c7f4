-- title: Mean latency, in cycles
SELECT name AS loads, before, after, after - before AS change, error
FROM measure_changes WHERE benchmark = :benchmark AND kind = 'latency'
ORDER BY name;
