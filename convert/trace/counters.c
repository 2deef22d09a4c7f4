#include "convert/trace/trace.h"

void counters_add(struct trace *trace, const struct reading *reading)
{
    ((struct event *)table_at(&trace->events, reading->event))->counted = true;
    if (reading->timed)
        trace_saw_time(trace, reading->time);
    *(struct reading *)spool_append(&trace->readings) = *reading;
}
