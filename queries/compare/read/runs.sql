-- One row per trace. ?1 is the label that names its benchmark, or NULL.
SELECT t.trace_id, t.path, t.content_hash,
       CASE WHEN ?1 IS NULL THEN '' ELSE (SELECT value FROM label WHERE trace_id = t.trace_id AND key = ?1) END,
       t.format LIKE 'perf-stat%', t.accesses,
       -- Raw SPE has only ticks. Their frequency is unknown, but cancels out between runs on one CPU model.
       nullif(coalesce(t.duration_ns,
                       (SELECT max(time_ticks) - min(time_ticks) FROM access WHERE trace_id = t.trace_id)), 0) / 1e9,
       (SELECT total(coalesce(s.period_sum, s.samples)) / sum(s.samples)
        FROM class_summary AS s JOIN access_class AS c USING (class_id)
        WHERE s.trace_id = t.trace_id GROUP BY c.op = 'load' ORDER BY c.op = 'load' DESC),
       coalesce(1e2 * d.lost / (d.lost + t.accesses + t.other_samples), 0), t.complete, t.contention_observable, d.why
FROM trace AS t
LEFT JOIN (
  -- A pause in sampling comes with no count of what it missed.
  SELECT trace_id,
         total(CASE WHEN kind IN ('lost_records', 'lost_samples') THEN count
                    WHEN kind IN ('throttled', 'aux_truncated') THEN 100 * count END) AS lost,
         max(CASE WHEN kind = 'contention_unobservable' THEN message END) AS why
  FROM diagnostic GROUP BY trace_id
) AS d USING (trace_id);
