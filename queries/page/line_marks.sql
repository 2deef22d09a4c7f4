-- What does the thread do at each byte of the line? An access's width is not recorded, so a mark
-- covers its field up to 8 bytes, or else 4, and stops at the next byte that any thread used.
WITH used AS (
  SELECT u.line_offset, min(d.field) AS field, sum(u.loads) AS reads, sum(u.writes) AS writes,
         sum(u.contended_loads + u.contended_stores) AS waits,
         1e2 * min(coalesce(min(d.field_size), 4), 8,
                   coalesce((SELECT min(n.line_offset) FROM line_use AS n
                             WHERE n.line_id = :line_id AND n.line_offset > u.line_offset), :line_size)
                     - u.line_offset) / :line_size AS width
  FROM line_use AS u
  LEFT JOIN data_site AS d USING (data_site_id)
  WHERE u.line_id = :line_id AND u.thread_id = :thread_id
  GROUP BY u.line_offset
)
SELECT *, 1e2 * line_offset / :line_size AS x, width >= 3 AS has_room,
       CASE WHEN writes = 0 THEN 'R' WHEN reads = 0 THEN 'W' ELSE 'RW' END AS use
FROM used
ORDER BY line_offset;
