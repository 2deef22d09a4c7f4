SELECT printf('Findings that changed beyond the noise: %d of %d.', sum(change <> 'same'), count(*))
FROM contention_changes WHERE benchmark = :benchmark AND change <> 'unknown'
GROUP BY benchmark;
