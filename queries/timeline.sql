-- How did accesses change over the recording? At most 100 steps; those without an access have no row.
CREATE VIEW timeline (
  trace_id,      -- the trace
  time_ns,       -- the step's start, on the recording's clock
  offset_ns,     -- the same, from the recording's start
  width_ns,      -- the step's length
  event,         -- the event that was sampled
  op,            -- load, store, prefetch, exec or unknown
  level,         -- where the data was found, or missed
  outcome,       -- hit, miss or unknown, at that level
  remote,        -- 1 if served from outside the CPU's NUMA node
  samples,       -- number of sampled accesses
  contended,     -- how many were HITM or peer hits
  latency_sum,   -- cycles that they took
  latency_mean   -- mean cycles, of those that have a latency
) AS
SELECT c.trace_id, t.start_ns + s.bucket * t.bucket_ns, s.bucket * t.bucket_ns, t.bucket_ns,
       e.name, c.op, c.level, c.outcome, c.remote,
       sum(s.samples), sum(CASE WHEN c.contention IS NULL THEN 0 ELSE s.samples END),
       sum(s.latency_sum), 1e0 * sum(s.latency_sum) / nullif(sum(s.latency_samples), 0)
FROM time_summary AS s
JOIN access_class AS c ON c.class_id = s.class_id
JOIN event AS e ON e.event_id = c.event_id
JOIN trace AS t ON t.trace_id = s.trace_id
GROUP BY c.trace_id, t.start_ns, t.bucket_ns, s.bucket, c.event_id, e.name, c.op, c.level, c.outcome, c.remote
ORDER BY c.trace_id, s.bucket, c.event_id, c.op, c.level, c.outcome, c.remote;
