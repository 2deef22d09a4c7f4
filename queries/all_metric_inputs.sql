-- Which counts go into each metric? One row per term of a formula, for the trace, each interval and each CPU.
-- Intervals and CPUs list only the metrics for which some input was recorded.
CREATE VIEW all_metric_inputs (
  trace_id,     -- the trace
  grain,        -- trace, interval or cpu
  position,     -- 0, the interval's end in ns, or the CPU number
  metric,       -- the metric
  counter,      -- perf's name for the input
  numerator,    -- its weight above the line
  denominator,  -- its weight below the line
  value,        -- its count
  uncounted     -- number of its readings that have no value; NULL if it was not recorded
) AS
SELECT m.trace_id, p.grain, p.position, m.metric, t.counter, t.numerator, t.denominator, c.value, c.uncounted
FROM trace_metric AS m
JOIN (SELECT DISTINCT trace_id, grain, position FROM counter_summary) AS p ON p.trace_id = m.trace_id
JOIN metric_term AS t ON t.generation = m.generation AND t.metric = m.metric
LEFT JOIN (
  SELECT trace_id, grain, position, counter, sum(value) AS value, sum(uncounted) AS uncounted
  FROM (
    SELECT s.trace_id, s.grain, s.position, e.counter, avg(s.value) AS value, min(s.uncounted) AS uncounted
    FROM counter_summary AS s
    JOIN event_counter AS e ON e.event_id = s.event_id
    GROUP BY s.trace_id, s.grain, s.position, e.counter, e.part
  ) AS parts
  GROUP BY trace_id, grain, position, counter
) AS c ON c.trace_id = m.trace_id AND c.grain = p.grain AND c.position = p.position AND c.counter = t.counter
LEFT JOIN (
  SELECT DISTINCT e.trace_id, t.generation, t.metric
  FROM event_counter AS e
  JOIN metric_term AS t ON t.counter = e.counter
) AS r ON r.trace_id = m.trace_id AND r.generation = m.generation AND r.metric = m.metric
WHERE p.grain = 'trace' OR r.metric IS NOT NULL;
