-- With nothing to compare with, all false sharing counts.
-- needs: no baseline
SELECT printf('%s. %d samples, %.0f%% of contended accesses.', description, after_samples, after_pct) AS message, c.*
FROM contention_changes AS c, limits
WHERE after_false_samples >= min_samples AND after_pct >= min_share AND NOT allowed
  AND benchmark NOT IN (SELECT benchmark FROM obstacles)
ORDER BY benchmark, after_pct DESC;
