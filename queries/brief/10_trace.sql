-- What was recorded, and where?
SELECT printf('%,d', accesses) || CASE accesses WHEN 1 THEN ' access' ELSE ' accesses' END
  || '; format ' || format
  || coalesce('; host ' || host, '')
  || coalesce('; arch ' || arch, '')
  || coalesce('; CPU ' || cpu_model, '')
  || coalesce('; ' || line_size || '-byte lines', '')
  || CASE WHEN complete THEN '' ELSE '; INCOMPLETE' END
FROM traces
WHERE trace_id = :trace;
