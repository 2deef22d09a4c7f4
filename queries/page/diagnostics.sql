-- What was lost, skipped or not recorded? Warnings first.
SELECT severity, message, kind, count FROM diagnostics WHERE trace_id = :trace_id ORDER BY severity DESC, kind;
