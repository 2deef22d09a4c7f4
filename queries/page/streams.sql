-- Which events and ops were sampled? Shares are only meaningful within one of these.
SELECT c.event_id, e.name AS event, c.op, sum(s.samples) AS all_samples, total(s.latency_sum) AS all_cycles,
       sum(s.latency_samples) > 0 AS timed
FROM class_summary AS s
JOIN access_class AS c USING (class_id)
JOIN event AS e USING (event_id)
WHERE s.trace_id = :trace_id
GROUP BY c.event_id, c.op
ORDER BY c.op <> 'load', c.op, c.event_id;
