-- What would perf c2c report --stats print? For cross-checking only: this is perf 7.3's accounting,
-- which drops some accesses and counts others twice.
CREATE VIEW c2c_stats (
  trace_id,  -- the trace
  name,      -- perf's label
  value      -- number of samples
) AS
SELECT trace_id, name, value
FROM c2c_counter
ORDER BY trace_id, position;
