-- How was each trace labelled with --label?
CREATE VIEW labels (
  trace_id,  -- the trace
  key,       -- the text before the equals sign
  value      -- the text after it
) AS
SELECT trace_id, key, value
FROM label
ORDER BY trace_id, key;
