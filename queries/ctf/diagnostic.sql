SELECT kind, message, severity, count FROM diagnostic WHERE trace_id = ?1;
