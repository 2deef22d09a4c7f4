-- What was lost, skipped, damaged or not recorded, and what would help?
CREATE VIEW diagnostics (
  trace_id,  -- the trace
  kind,      -- a fixed name for the kind of thing
  count,     -- how many there were
  message,   -- what happened, and the remedy
  severity   -- warning if it can skew results, else note
) AS
SELECT trace_id, kind, count, message, severity
FROM diagnostic
ORDER BY trace_id, severity DESC, kind, message;
