SELECT cpu, node FROM cpu_node WHERE trace_id = ?1 ORDER BY cpu;
