-- Which memory misses the TLB, and would larger pages help? Covers accesses whose TLB result was recorded.
CREATE VIEW tlb_misses (
  trace_id,           -- the trace
  event,              -- the event that was sampled
  op,                 -- load, store, prefetch, exec or unknown
  mapping,            -- file or name of the mapping
  mapping_kind,       -- heap, stack, anonymous, file, shared or kernel
  page_size,          -- bytes in a page, with perf record --data-page-size
  samples,            -- number of sampled accesses
  misses,             -- how many missed the TLB
  miss_pct,           -- their share
  miss_latency_mean   -- mean cycles of those that have a latency
) AS
SELECT c.trace_id, e.name, c.op, m.path, o.mapping_kind, o.page_size, sum(s.samples),
       sum(CASE WHEN c.tlb = 'miss' THEN s.samples ELSE 0 END) AS misses,
       1e2 * sum(CASE WHEN c.tlb = 'miss' THEN s.samples ELSE 0 END) / sum(s.samples),
       1e0 * sum(CASE WHEN c.tlb = 'miss' THEN s.latency_sum END)
         / nullif(sum(CASE WHEN c.tlb = 'miss' THEN s.latency_samples END), 0)
FROM data_summary AS s
JOIN access_class AS c ON c.class_id = s.class_id
JOIN event AS e ON e.event_id = c.event_id
JOIN data_object AS o ON o.object_id = s.object_id
LEFT JOIN mapping AS m ON m.mapping_id = o.mapping_id
WHERE c.tlb <> 'unknown'
GROUP BY c.trace_id, c.event_id, e.name, c.op, m.path, o.mapping_kind, o.page_size
ORDER BY 1, misses DESC, 2, 3, 4, 5, 6;
