-- Which fields of static variables are contended, over all traces? The costliest comes first.
CREATE VIEW fleet_contended_fields (
  build_id,         -- the binary that defines the variable; if NULL, binaries are told apart by path
  dso,              -- the first of its paths
  variable,         -- the variable
  field,            -- path from the variable, without array indexes: queue.ring[].head
  hosts,            -- distinct host names on which it was contended
  traces,           -- traces in which it was
  contended,        -- its accesses that were HITM or peer hits
  falsely_shared,   -- how many of those were to lines whose sharing is false_sharing
  latency_sum       -- cycles that the contended accesses took
) AS
SELECT d.build_id, min(d.path) AS dso, v.name AS variable, ds.field_shape,
       count(DISTINCT t.host), count(DISTINCT t.trace_id), sum(u.contended_loads + u.contended_stores) AS contended,
       sum(CASE WHEN l.sharing = 'false_sharing' THEN u.contended_loads + u.contended_stores ELSE 0 END),
       sum(u.contended_latency_sum)
FROM line_use AS u
JOIN trace AS t ON t.trace_id = u.trace_id
JOIN line AS l ON l.line_id = u.line_id
JOIN data_site AS ds ON ds.data_site_id = u.data_site_id
JOIN data_object AS o ON o.object_id = ds.object_id
JOIN variable AS v ON v.variable_id = o.variable_id
JOIN dso AS d ON d.dso_id = v.dso_id
WHERE u.contended_loads + u.contended_stores > 0
GROUP BY d.build_id, coalesce(d.build_id, d.path), v.name, ds.field_shape
ORDER BY coalesce(sum(u.contended_latency_sum), 0) DESC, contended DESC, 1, 2, 3, 4;
