-- Could this trace have shown contention at all?
-- needs: samples
SELECT 'This trace cannot show contention, so it is no evidence that there was none.'
FROM traces
WHERE trace_id = :trace AND NOT contention_observable;
