SELECT a.trace_id,
       (a.time_ns - trace.start_ns) / trace.bucket_ns AS bucket,
       data_source.class_id,
       count(*) AS samples,
       sum(coalesce(a.period, event.period)) AS period_sum,
       count(a.latency) AS latency_samples,
       sum(a.latency) AS latency_sum
FROM access AS a
JOIN data_source USING (source_id)
JOIN event USING (event_id)
JOIN trace ON trace.trace_id = a.trace_id
WHERE a.time_ns IS NOT NULL
GROUP BY 1, 2, 3;
