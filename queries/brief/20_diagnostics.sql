-- What was lost, skipped or not recorded?
-- title: Diagnostics
SELECT severity || ': ' || message || ' (' || kind || coalesce(': ' || count, '') || ')'
FROM diagnostics
WHERE trace_id = :trace
ORDER BY severity <> 'warning', kind;
