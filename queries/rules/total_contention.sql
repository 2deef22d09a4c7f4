-- Contention that grew in sum, but is spread too thinly for any one finding to fail.
-- needs: baseline
SELECT printf('Contended accesses a second, over all findings: %,d before, %,d after (%d and %d samples).',
              round(before_rate), round(after_rate), before_samples, after_samples) AS message, *
FROM total_changes
WHERE change IN ('new', 'worse')
  AND benchmark NOT IN (SELECT benchmark FROM obstacles
                        UNION ALL
                        SELECT benchmark FROM contention_changes WHERE change IN ('new', 'worse') AND NOT allowed)
ORDER BY benchmark;
