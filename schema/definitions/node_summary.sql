SELECT a.trace_id,
       coalesce(cpu_node.node, -1) AS cpu_node,
       coalesce(data_object.memory_node, -1) AS memory_node,
       data_source.class_id,
       count(*) AS samples,
       sum(coalesce(a.period, event.period)) AS period_sum,
       count(a.latency) AS latency_samples,
       sum(a.latency) AS latency_sum
FROM access AS a
JOIN data_source USING (source_id)
JOIN event USING (event_id)
JOIN data_site USING (data_site_id)
JOIN data_object USING (object_id)
LEFT JOIN cpu_node ON cpu_node.trace_id = a.trace_id AND cpu_node.cpu = a.cpu
GROUP BY 1, 2, 3, 4;
