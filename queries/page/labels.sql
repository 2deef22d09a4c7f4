-- How was the trace labelled?
SELECT key, value FROM labels WHERE trace_id = :trace_id;
