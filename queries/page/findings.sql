-- What is the culprit on the costliest lines?
SELECT line_id, sharing, replace(sharing, '_', ' ') AS verdict, finding
FROM findings
WHERE trace_id = :trace_id
ORDER BY line_id
LIMIT :finding_limit;
