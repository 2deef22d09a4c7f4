-- Each site, with the first line of the allow-list that covers it.
CREATE TEMP TABLE sites AS
SELECT r.benchmark, r.side, r.seconds, s.*,
       -- Numbers in the names of files are often pids, versions or hashes.
       regexp_replace(coalesce(s.binary, ''), '[0-9a-f]*[0-9][0-9a-f]*', '#') AS family,
       (SELECT min(a.line) FROM allow_list AS a
        WHERE r.benchmark GLOB coalesce(a.benchmark, '*')
          AND coalesce(s.binary, '') GLOB coalesce(a.binary, '*')
          AND coalesce(s.function, '') GLOB coalesce(a.function, '*')
          AND coalesce(s.variable, '') GLOB coalesce(a.variable, '*')
          AND coalesce(s.field, '') GLOB coalesce(regexp_replace(a.field, '(?<=\[\[\])\d+', ''), '*')
          AND coalesce(s.mapping, '') GLOB coalesce(a.mapping, '*')
          AND printf('0x%x', s.code_offset) GLOB coalesce(a.offset, '*')) AS allowed_by
FROM copied_sites AS s JOIN runs AS r USING (source, trace_id);

-- The findings of each side. Those of equal `place` and `code` are the same; `code` is -1 if the function has a name.
-- The place 'all' is the sum of everything that is not allowed.
CREATE TEMP TABLE side_findings AS
WITH uneven AS (
  -- The names in these binaries are known better in some runs than in others, so they cannot be matched.
  SELECT r.benchmark, b.binary FROM copied_binaries AS b JOIN runs AS r USING (source, trace_id)
  GROUP BY 1, 2 HAVING min(b.detail) < max(b.detail)
), named AS (
  SELECT *, (benchmark, coalesce(binary, '')) NOT IN uneven AS even FROM sites
), keyed AS (
  SELECT *, CASE WHEN even AND function IS NOT NULL THEN -1 ELSE code_offset END AS code,
         quote(family) || (allowed_by IS NULL) || CASE WHEN even THEN quote(variable) || quote(field) ELSE '' END ||
         CASE WHEN even AND function IS NOT NULL
                THEN regexp_replace(function, ' \[clone .*|\.(constprop|isra|part|cold|llvm|lto_priv)\b.*', '')
              -- Which of the two malloc uses depends on the thread that calls it.
              WHEN mapping_kind IN ('heap', 'anonymous') THEN ''
              ELSE quote(mapping_kind) || quote(regexp_replace(mapping, '[0-9a-f]*[0-9][0-9a-f]*', '#')) END AS place
  FROM named
  UNION ALL
  SELECT *, -1, 'all' FROM named WHERE allowed_by IS NULL
), by_run AS (
  -- SQLite takes the bare columns from the row of max().
  SELECT *, max(samples + 9 * false_samples),
         sum(samples) AS run_samples, sum(events) AS run_events, sum(squares) AS run_squares,
         sum(false_samples) AS run_false_samples
  FROM keyed GROUP BY source, trace_id, place, code
)
SELECT f.benchmark, f.side, place, code, binary, function, code_offset, variable, field, mapping_kind, mapping,
       line, sharing, reader_field, reader, writer_field, writer, allowed_by, max(run_samples) AS most_samples,
       sum(run_samples) AS samples, CAST(sum(run_false_samples) AS INTEGER) AS false_samples,
       sum(run_events) AS events, sum(run_events) / s.seconds AS rate,
       -- What one sample adds to the rate. Uneven periods make it larger, and so the evidence weaker.
       sum(run_squares) / sum(run_events) / s.seconds AS step,
       -- The variance between runs. A run without the finding has the rate 0.
       (sum(run_events * run_events / f.seconds / f.seconds)
          - sum(run_events / f.seconds) * sum(run_events / f.seconds) / s.runs) / nullif(s.runs - 1, 0) AS spread
FROM by_run AS f JOIN sides AS s USING (benchmark, side)
GROUP BY f.benchmark, f.side, place, code;
CREATE INDEX temp.side_findings_by_key ON side_findings (benchmark, side, place, code);
