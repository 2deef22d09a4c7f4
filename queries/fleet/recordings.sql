-- What became of each file, the last time that the fleet job read it?
CREATE VIEW recordings (
  path,      -- the file
  status,    -- stored, failed, or duplicate if the store had its content already
  trace_id,  -- the trace that holds its content
  message,   -- why it failed
  batch      -- the batch that read it
) AS
SELECT path, status, trace_id, message, batch
FROM (SELECT r.*, row_number() OVER (PARTITION BY path ORDER BY batch DESC) AS age FROM recording AS r) AS aged
WHERE age = 1
ORDER BY path;
