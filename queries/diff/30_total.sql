-- title: Contended accesses a second
SELECT 'all that is not allowed' AS contention, change,
       CAST(round(before_rate) AS INTEGER) AS before, CAST(round(after_rate) AS INTEGER) AS after,
       before_samples, after_samples
FROM total_changes WHERE benchmark = :benchmark;
