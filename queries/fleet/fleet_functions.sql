-- Which functions wait longest for memory, over all traces? The costliest comes first.
CREATE VIEW fleet_functions (
  build_id,      -- the binary, wherever it is installed; if NULL, binaries are told apart by path
  dso,           -- the first of its paths
  symbol,        -- function; the innermost one if code was inlined
  hosts,         -- distinct host names that sampled it
  traces,        -- traces that did
  samples,       -- number of sampled accesses
  contended,     -- how many were HITM or peer hits
  latency_sum,   -- cycles that they took
  latency_pct,   -- their share of all traces' cycles
  latency_mean   -- mean cycles, of those that have a latency
) AS
SELECT build_id, dso, symbol, hosts, traces, samples, contended, latency_sum,
       1e2 * latency_sum / nullif(sum(latency_sum) OVER (), 0), 1e0 * latency_sum / nullif(latency_samples, 0)
FROM (
  SELECT d.build_id, min(d.path) AS dso, sym.name AS symbol,
         count(DISTINCT t.host) AS hosts, count(DISTINCT t.trace_id) AS traces,
         sum(s.samples) AS samples, sum(CASE WHEN c.contention IS NULL THEN 0 ELSE s.samples END) AS contended,
         sum(s.latency_samples) AS latency_samples, sum(s.latency_sum) AS latency_sum
  FROM code_summary AS s
  JOIN trace AS t ON t.trace_id = s.trace_id
  JOIN access_class AS c ON c.class_id = s.class_id
  JOIN location AS l ON l.location_id = s.location_id
  LEFT JOIN dso AS d ON d.dso_id = l.dso_id
  LEFT JOIN symbol AS sym ON sym.symbol_id = l.symbol_id
  GROUP BY d.build_id, coalesce(d.build_id, d.path), sym.name
) AS g
ORDER BY coalesce(latency_sum, 0) DESC, samples DESC, build_id, dso, symbol;
