-- Where are the locked and atomic accesses, and what do they cost? The costliest row comes first.
-- An atomic that was inlined from a system header is charged to the code that called it.
CREATE VIEW locked_accesses (
  trace_id,      -- the trace
  dso,           -- path of the binary
  symbol,        -- function
  source_file,   -- path of the source file
  source_line,   -- line number
  event,         -- the event that was sampled
  op,            -- load, store, prefetch, exec or unknown
  samples,       -- number of sampled accesses
  contended,     -- how many were HITM or peer hits
  latency_sum,   -- cycles that they took
  latency_mean   -- mean cycles, of those that have a latency
) AS
SELECT c.trace_id, dso.path, sym.name, b.source_file, b.source_line, e.name, c.op,
       sum(s.samples), sum(CASE WHEN c.contention IS NULL THEN 0 ELSE s.samples END),
       sum(s.latency_sum), 1e0 * sum(s.latency_sum) / nullif(sum(s.latency_samples), 0)
FROM code_summary AS s
JOIN access_class AS c ON c.class_id = s.class_id
JOIN event AS e ON e.event_id = c.event_id
JOIN location AS l ON l.location_id = s.location_id
JOIN location AS b ON b.location_id = l.blame_id
LEFT JOIN dso ON dso.dso_id = b.dso_id
LEFT JOIN symbol AS sym ON sym.symbol_id = b.symbol_id
WHERE c.locked = 1
GROUP BY c.trace_id, dso.path, sym.name, b.source_file, b.source_line, c.event_id, e.name, c.op
ORDER BY c.trace_id, coalesce(sum(s.latency_sum), 0) DESC, sum(s.samples) DESC, 2, 3, 4, 5, 6, 7;
