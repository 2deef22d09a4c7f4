-- The rows and columns of other_samples, by joins: quicker for reading most columns, and slower for counting and grouping.
SELECT a.trace_id, a.sample_id, a.time_ns, a.time_ticks, a.cpu, th.pid, th.tid, th.comm, e.name,
       cs.ip, cs.ip_hex, dso.path, sym.name, loc.source_file, loc.source_line, s.kind, a.latency,
       CASE WHEN s.spe_op IS NOT NULL THEN a.latency2 END,
       a.branch_target, CASE WHEN a.branch_target IS NOT NULL THEN printf('0x%x', a.branch_target) END,
       coalesce(a.period, e.period), s.spe_events, a.site_id, a.chain_id,
       usym.name, uloc.source_file, uloc.source_line,
       (a.time_ns - t.start_ns) / 1e9,
       strftime('%Y-%m-%dT%H:%M:%S', (a.time_ns + t.clock_offset_ns) / 1000000000, 'unixepoch')
         || printf('.%06dZ', (a.time_ns + t.clock_offset_ns) / 1000 % 1000000),
       th.cgroup
FROM other_sample AS a
LEFT JOIN trace AS t ON t.trace_id = a.trace_id
LEFT JOIN thread AS th ON th.thread_id = a.thread_id
LEFT JOIN code_site AS cs ON cs.site_id = a.site_id
LEFT JOIN location AS loc ON loc.location_id = cs.location_id
LEFT JOIN dso ON dso.dso_id = loc.dso_id
LEFT JOIN symbol AS sym ON sym.symbol_id = loc.symbol_id
LEFT JOIN data_source AS s ON s.source_id = a.source_id
LEFT JOIN event AS e ON e.event_id = s.event_id
LEFT JOIN user_location AS ul ON ul.location_id = cs.location_id
LEFT JOIN user_chain AS uc ON uc.chain_id = a.chain_id
LEFT JOIN location AS uloc ON uloc.location_id = coalesce(ul.user_location_id, uc.user_location_id)
LEFT JOIN symbol AS usym ON usym.symbol_id = uloc.symbol_id;
