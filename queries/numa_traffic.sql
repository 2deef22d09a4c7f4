-- Which node's CPUs access which node's memory? The memory's node needs physical addresses.
CREATE VIEW numa_traffic (
  trace_id,      -- the trace
  event,         -- the event that was sampled
  op,            -- load, store, prefetch, exec or unknown
  cpu_node,      -- NUMA node of the CPU
  memory_node,   -- NUMA node that owns the address, whichever cache served it
  samples,       -- number of sampled accesses
  contended,     -- how many were HITM or peer hits
  latency_sum,   -- cycles that they took
  latency_mean   -- mean cycles, of those that have a latency
) AS
SELECT c.trace_id, e.name, c.op, nullif(s.cpu_node, -1), nullif(s.memory_node, -1),
       sum(s.samples), sum(CASE WHEN c.contention IS NULL THEN 0 ELSE s.samples END),
       sum(s.latency_sum), 1e0 * sum(s.latency_sum) / nullif(sum(s.latency_samples), 0)
FROM node_summary AS s
JOIN access_class AS c ON c.class_id = s.class_id
JOIN event AS e ON e.event_id = c.event_id
GROUP BY c.trace_id, c.event_id, e.name, c.op, s.cpu_node, s.memory_node
ORDER BY c.trace_id, c.event_id, c.op, s.cpu_node, s.memory_node;
