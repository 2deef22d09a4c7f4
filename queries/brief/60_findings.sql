-- What is the culprit on the costliest lines?
-- title: Findings
-- limit: 3
SELECT 'Line ' || line_id || ': ' || finding
FROM findings
WHERE trace_id = :trace
LIMIT :limit;
