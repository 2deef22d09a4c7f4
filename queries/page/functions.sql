-- Which functions wait longest for memory or, without latencies, access it most? Code that has no name is shown by
-- its hottest addresses, and the rest of it by binary. A system header's inlined code counts for its caller.
-- The brief has the same rows.
WITH addresses AS (
  SELECT l.dso_id, CASE WHEN c.file_offset IS NULL THEN c.ip_hex ELSE printf('+0x%x', c.file_offset) END AS address,
         h.samples, h.contended, h.latency_samples, h.latency_sum
  FROM hot_address AS h JOIN code_site AS c USING (site_id) JOIN location AS l USING (location_id)
  WHERE h.trace_id = :trace_id
), by_location AS (
  SELECT s.location_id, sum(s.samples) AS samples, sum(s.samples * (c.contention IS NOT NULL)) AS contended,
         sum(s.latency_samples) AS latency_samples, sum(s.latency_sum) AS latency_sum
  FROM code_summary AS s JOIN access_class AS c USING (class_id)
  WHERE s.trace_id = :trace_id GROUP BY s.location_id
), parts AS (
  SELECT l.dso_id, l.symbol_id, NULL AS address, s.samples, s.contended, s.latency_samples, s.latency_sum
  FROM by_location AS s
  JOIN location AS inlined USING (location_id)
  JOIN location AS l ON l.location_id = CASE WHEN inlined.symbol_id IS NULL THEN inlined.location_id ELSE inlined.blame_id END
  UNION ALL
  SELECT dso_id, NULL, address, samples, contended, latency_samples, latency_sum
  FROM addresses
  UNION ALL
  SELECT dso_id, NULL, NULL, -samples, -contended, -latency_samples, -latency_sum FROM addresses
), used AS (
  SELECT dso_id, symbol_id, address, sum(samples) AS samples, sum(contended) AS contended, sum(latency_samples) AS timed,
         total(latency_sum) / nullif(sum(latency_samples), 0) AS latency_mean,
         CASE WHEN sum(total(latency_sum)) OVER () > 0 THEN total(latency_sum) ELSE total(samples) END AS cost
  FROM parts GROUP BY dso_id, symbol_id, address HAVING sum(samples) > 0
)
SELECT coalesce(symbol.name, CASE WHEN address LIKE '+%' THEN dso.name ELSE '' END || address) AS code, dso.name AS dso,
       samples, contended, latency_mean, CASE WHEN timed < samples THEN timed END AS timed,
       1e2 * cost / sum(cost) OVER () AS cost_pct, count(*) OVER () AS total, count(*) OVER () > :row_limit AS left_out
FROM used
LEFT JOIN dso ON dso.dso_id = used.dso_id
LEFT JOIN symbol ON symbol.symbol_id = used.symbol_id
ORDER BY code IS NULL, cost DESC, samples DESC, used.dso_id, used.symbol_id, address
LIMIT :row_limit;
