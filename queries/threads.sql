-- Which threads wait for memory? One row for each name that a thread had; the costliest comes first.
CREATE VIEW threads (
  trace_id,      -- the trace
  pid,           -- process id
  tid,           -- thread id
  comm,          -- thread name
  loads,         -- sampled loads
  stores,        -- sampled stores
  remote,        -- accesses served from outside the CPU's NUMA node
  samples,       -- number of sampled accesses
  contended,     -- how many were HITM or peer hits
  latency_sum,   -- cycles that they took
  latency_mean   -- mean cycles, of those that have a latency
) AS
SELECT c.trace_id, th.pid, th.tid, th.comm, sum(CASE WHEN c.op = 'load' THEN s.samples ELSE 0 END),
       sum(CASE WHEN c.op = 'store' THEN s.samples ELSE 0 END), sum(c.remote * s.samples),
       sum(s.samples), sum(CASE WHEN c.contention IS NULL THEN 0 ELSE s.samples END),
       sum(s.latency_sum), 1e0 * sum(s.latency_sum) / nullif(sum(s.latency_samples), 0)
FROM thread_summary AS s
JOIN access_class AS c ON c.class_id = s.class_id
JOIN thread AS th ON th.thread_id = s.thread_id
GROUP BY c.trace_id, th.pid, th.tid, th.comm
ORDER BY c.trace_id, coalesce(sum(s.latency_sum), 0) DESC, sum(s.samples) DESC, th.pid, th.tid, th.comm;
