-- How high is each bar of one chart of the timeline?
WITH step AS (
  SELECT bucket,
         CASE :strip WHEN 'samples' THEN sum(s.samples)
                     WHEN 'contended' THEN sum(s.samples * (c.contention IS NOT NULL))
                     ELSE total(s.latency_sum * (c.op = 'load')) / sum(s.latency_samples * (c.op = 'load')) END AS value
  FROM time_summary AS s
  JOIN access_class AS c USING (class_id)
  WHERE s.trace_id = :trace_id
  GROUP BY bucket
)
SELECT bucket * :bucket_ns AS offset_ns, value, 1e2 * (bucket - :first_step) / :step_count AS x,
       85e0 / :step_count AS width, 64 - max(64e0 * value / :peak, 1) AS y, max(64e0 * value / :peak, 1) AS height
FROM step
WHERE value > 0
ORDER BY bucket;
