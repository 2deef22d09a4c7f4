-- More loads are served by another node. A share also rises when local loads go away, so the rate must rise too.
-- needs: baseline
SELECT printf('Remote share of %s: %.1f%% before, %.1f%% after.', name, before, after) AS message, m.*
FROM measure_rises AS m, limits
WHERE kind = 'remote' AND after - before >= min_remote_rise AND after_rate > min_ratio * before_rate
ORDER BY benchmark, name;
