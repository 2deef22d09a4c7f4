-- title: Cache levels, in percent of each operation
SELECT name AS level, before, after, after - before AS change, error
FROM measure_changes WHERE benchmark = :benchmark AND kind = 'level'
ORDER BY name;
