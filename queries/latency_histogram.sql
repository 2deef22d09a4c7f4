-- How is latency spread at each level? Buckets double in width.
CREATE VIEW latency_histogram (
  trace_id,      -- the trace
  event,         -- the event that was sampled
  op,            -- load, store, prefetch, exec or unknown
  level,         -- where the data was found, or missed
  outcome,       -- hit, miss or unknown, at that level
  remote,        -- 1 if served from outside the CPU's NUMA node
  latency_from,  -- the bucket's lowest latency, in cycles
  latency_to,    -- its highest
  samples,       -- number of sampled accesses
  latency_sum    -- cycles that they took
) AS
SELECT c.trace_id, e.name, c.op, c.level, c.outcome, c.remote, s.latency_from,
       CASE WHEN s.latency_from = 0 THEN 0 ELSE s.latency_from - 1 + s.latency_from END,
       sum(s.samples), sum(s.latency_sum)
FROM latency_summary AS s
JOIN access_class AS c ON c.class_id = s.class_id
JOIN event AS e ON e.event_id = c.event_id
GROUP BY c.trace_id, c.event_id, e.name, c.op, c.level, c.outcome, c.remote, s.latency_from
ORDER BY c.trace_id, c.event_id, c.op, c.level, c.outcome, c.remote, s.latency_from;
