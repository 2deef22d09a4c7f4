-- How many contended lines does the table above leave out?
-- limit: 10
SELECT printf('Showing %d of %,d contended lines; --limit 0 shows them all.', :limit, lines)
FROM (SELECT count(*) AS lines FROM contended_lines WHERE trace_id = :trace)
WHERE :limit >= 0 AND lines > :limit;
