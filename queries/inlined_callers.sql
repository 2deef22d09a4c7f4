-- Through which calls was an instruction inlined? Join accesses on site_id.
CREATE VIEW inlined_callers (
  trace_id,     -- the trace
  site_id,      -- the row of code_site
  ip_hex,       -- the instruction's address
  depth,        -- 1 for the innermost call, 2 for its caller, and so on
  dso,          -- path of the binary
  symbol,       -- the calling function
  source_file,  -- the call's source file
  source_line   -- its line
) AS
SELECT i.trace_id, cs.site_id, cs.ip_hex, i.depth, dso.path, sym.name, l.source_file, l.source_line
FROM code_site AS cs
JOIN inlined_call AS i ON i.location_id = cs.location_id
JOIN location AS l ON l.location_id = i.caller_id
LEFT JOIN dso ON dso.dso_id = l.dso_id
LEFT JOIN symbol AS sym ON sym.symbol_id = l.symbol_id
ORDER BY cs.site_id, i.depth;
