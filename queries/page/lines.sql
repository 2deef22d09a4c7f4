-- Which lines get a picture? Those with a finding above are unfolded.
SELECT line_id, line_hex, sharing, replace(sharing, '_', ' ') AS verdict,
       coalesce((SELECT reader_field FROM contention_pairs AS p WHERE p.line_id = l.line_id AND position = 1),
                variable, mapping, mapping_kind) AS place, latency_sum,
       contended_loads + contended_stores AS contended, remote_hitm + remote_peer AS remote,
       row_number() OVER (ORDER BY line_id) <= :finding_limit AS expanded
FROM contended_lines AS l
WHERE trace_id = :trace_id
ORDER BY line_id
LIMIT :line_limit;
