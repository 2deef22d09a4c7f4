-- title: Remote share, in percent
SELECT name AS loads, before, after, after - before AS change, error
FROM measure_changes WHERE benchmark = :benchmark AND kind = 'remote'
ORDER BY name;
