-- Contention that is new or worse.
-- needs: baseline
SELECT printf('%s: %s. Contended accesses a second: %,d before, %,d after (%d and %d samples).',
              change, description, round(before_rate), round(after_rate), before_samples, after_samples) AS message, *
FROM contention_changes
WHERE change IN ('new', 'worse') AND NOT allowed AND benchmark NOT IN (SELECT benchmark FROM obstacles)
ORDER BY benchmark, after_rate - before_rate DESC;
