SELECT a.trace_id,
       data_site.object_id AS object_id,
       data_source.class_id,
       count(*) AS samples,
       sum(coalesce(a.period, event.period)) AS period_sum,
       count(a.latency) AS latency_samples,
       sum(a.latency) AS latency_sum
FROM access AS a
JOIN data_source USING (source_id)
JOIN event USING (event_id)
JOIN data_site USING (data_site_id)
GROUP BY 1, 2, 3;
