-- The rows and columns of accesses, by joins: quicker for reading most columns, and slower for counting and grouping.
SELECT a.trace_id, a.access_id, a.time_ns, a.time_ticks, a.cpu, th.pid, th.tid, th.comm, e.name,
       cs.ip, cs.ip_hex, dso.path, sym.name, loc.source_file, loc.source_line,
       a.addr, CASE WHEN a.addr IS NOT NULL THEN printf('0x%x', a.addr) END,
       la.line_id, a.addr & (t.line_size - 1),
       a.phys_addr, CASE WHEN a.phys_addr IS NOT NULL THEN printf('0x%x', a.phys_addr) END,
       m.path, o.mapping_kind, o.page_size, o.memory_node, v.name, v.type, ds.field, ds.field_offset,
       c.op, c.level, c.outcome, c.remote, c.snoop, c.contention, c.tlb, c.locked, coalesce(c.atomic, cs.atomic),
       s.blocked, s.hops, s.region, coalesce(s.width, cs.width), a.latency,
       CASE WHEN s.spe_op IS NOT NULL THEN a.latency2 END, CASE WHEN s.spe_op IS NOT NULL THEN a.latency3 END,
       CASE WHEN s.spe_op IS NULL THEN a.latency2 END, CASE WHEN s.spe_op IS NULL THEN a.latency3 END,
       coalesce(a.period, e.period), s.data_src, s.spe_source, s.spe_events, a.site_id, a.chain_id,
       usym.name, uloc.source_file, uloc.source_line, dt.name, p.object_offset, p.member,
       CASE WHEN ds.position_id IS NOT NULL THEN 'symbol'
            WHEN p.position_id IS NOT NULL THEN coalesce(n.named_by, 'instruction') END,
       (a.time_ns - t.start_ns) / 1e9,
       strftime('%Y-%m-%dT%H:%M:%S', (a.time_ns + t.clock_offset_ns) / 1000000000, 'unixepoch')
         || printf('.%06dZ', (a.time_ns + t.clock_offset_ns) / 1000 % 1000000),
       th.cgroup
FROM access AS a
LEFT JOIN line_access AS la ON la.access_id = a.access_id
LEFT JOIN trace AS t ON t.trace_id = a.trace_id
LEFT JOIN thread AS th ON th.thread_id = a.thread_id
LEFT JOIN code_site AS cs ON cs.site_id = a.site_id
LEFT JOIN location AS loc ON loc.location_id = cs.location_id
LEFT JOIN dso ON dso.dso_id = loc.dso_id
LEFT JOIN symbol AS sym ON sym.symbol_id = loc.symbol_id
LEFT JOIN data_source AS s ON s.source_id = a.source_id
LEFT JOIN access_class AS c ON c.class_id = s.class_id
LEFT JOIN event AS e ON e.event_id = s.event_id
LEFT JOIN data_site AS ds ON ds.data_site_id = a.data_site_id
LEFT JOIN data_object AS o ON o.object_id = ds.object_id
LEFT JOIN mapping AS m ON m.mapping_id = o.mapping_id
LEFT JOIN variable AS v ON v.variable_id = o.variable_id
LEFT JOIN user_location AS ul ON ul.location_id = cs.location_id
LEFT JOIN user_chain AS uc ON uc.chain_id = a.chain_id
LEFT JOIN location AS uloc ON uloc.location_id = coalesce(ul.user_location_id, uc.user_location_id)
LEFT JOIN symbol AS usym ON usym.symbol_id = uloc.symbol_id
LEFT JOIN address_name AS n ON n.site_id = CASE WHEN cs.has_address_names = 1 THEN a.site_id END
  AND n.addr = a.addr AND n.address_space = th.address_space
  AND a.access_id BETWEEN n.first_access_id AND n.last_access_id
LEFT JOIN type_position AS p ON p.position_id = coalesce(
  ds.position_id, CASE WHEN n.name_id IS NOT NULL THEN n.position_id WHEN a.addr IS NOT NULL THEN cs.position_id END)
LEFT JOIN data_type AS dt ON dt.type_id = p.type_id;
