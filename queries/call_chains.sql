-- Who called the code that was sampled? One row per frame of each distinct chain; join accesses on chain_id.
CREATE VIEW call_chains (
  trace_id,     -- the trace
  chain_id,     -- identifies the chain
  depth,        -- 0 for the sampled instruction, 1 for its caller, and so on
  site_id,      -- the row of code_site
  ip_hex,       -- the frame's address
  dso,          -- path of the binary
  symbol,       -- function; the innermost one if code was inlined
  source_file,  -- path of the source file
  source_line   -- line number
) AS
SELECT f.trace_id, f.chain_id, f.depth, f.site_id, cs.ip_hex, dso.path, sym.name, l.source_file, l.source_line
FROM call_frame AS f
JOIN code_site AS cs ON cs.site_id = f.site_id
JOIN location AS l ON l.location_id = cs.location_id
LEFT JOIN dso ON dso.dso_id = l.dso_id
LEFT JOIN symbol AS sym ON sym.symbol_id = l.symbol_id
ORDER BY f.chain_id, f.depth;
