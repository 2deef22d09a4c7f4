-- Loads take longer. The mean also rises when the faster loads go away, so the cycles waited must not have fallen.
-- needs: baseline
SELECT printf('Mean latency of %s: %.1f cycles before, %.1f after.', name, before, after) AS message, m.*
FROM measure_rises AS m, limits
WHERE kind = 'latency' AND before_samples >= min_samples AND after >= before * (1 + min_latency_rise / 1e2)
  AND after_rate >= 0.9 * before_rate
ORDER BY benchmark, name;
