-- Which threads use the line? The heaviest writers and those that waited most are kept in turn,
-- so that a crowd of readers cannot hide the one writer.
WITH used AS (
  SELECT thread_id, min(line_offset) AS first_offset, sum(loads) AS reads, sum(writes) AS writes,
         sum(contended_loads + contended_stores) AS waits
  FROM line_use
  WHERE line_id = :line_id
  GROUP BY thread_id
), shown AS (
  SELECT *, count(*) OVER () AS total,
         min(row_number() OVER (ORDER BY writes DESC, waits DESC, thread_id),
             row_number() OVER (ORDER BY waits DESC, writes DESC, thread_id)) AS place
  FROM used
  ORDER BY place, thread_id
  LIMIT :picture_limit
)
SELECT thread_id, tid, comm, reads, writes, waits, total, total > :picture_limit AS left_out
FROM shown
LEFT JOIN thread USING (thread_id)
ORDER BY first_offset, tid;
