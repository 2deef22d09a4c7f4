#include "convert/read/perf/pauses.h"

#include "convert/read/perf/events.h"

#include <inttypes.h>

enum { AUX_LANE = 0 }; /* in place of an event's number */

/* The sample that caused a throttle may be stamped this many nanoseconds after it. */
enum { LAST_SAMPLE_DELAY = 100000 };

/* One event on one CPU, or in one thread. */
struct lane {
    struct lane_key {
        uint32_t event;
        uint32_t is_thread;
        int64_t number;
    } key;
    uint64_t paused_ns;
    uint32_t throttle; /* the latest */
};

/* The kernel throttles each copy of an event, one for a CPU and thread, on its own. */
struct throttle {
    struct throttle_key {
        uint64_t id, stream_id;
        int64_t cpu;
    } key;
    uint64_t start;   /* 0 unless it is throttled now */
    uint64_t resumed; /* time of a later sample of its event on its CPU or in its thread, or 0 */
    uint32_t lanes[2];
    int32_t tid;
};

struct thread_exit {
    int64_t tid; /* key */
    uint64_t time;
};

void pauses_init(struct pauses *pauses)
{
    *pauses = (struct pauses){.throttles = TABLE_OF(struct throttle),
                              .lanes = TABLE_OF(struct lane),
                              .exits = TABLE_OF(struct thread_exit)};
}

void pauses_free(struct pauses *pauses)
{
    table_free(&pauses->throttles);
    table_free(&pauses->lanes);
    table_free(&pauses->exits);
}

static uint64_t elapsed(uint64_t start, uint64_t end)
{
    return end > start ? end - start : 0;
}

/* Without CPU numbers all CPUs would share a lane, so the thread's has to do. */
static struct lane_key lane_key(uint32_t event, bool by_thread, int32_t cpu, int32_t tid)
{
    bool is_thread = by_thread ? tid != NO_ID : cpu == NO_ID;
    return (struct lane_key){event, is_thread, is_thread ? tid : cpu};
}

static void close_throttle(struct pauses *pauses, struct throttle *throttle, uint64_t end)
{
    for (int i = 0; i < (throttle->lanes[0] == throttle->lanes[1] ? 1 : 2); i++) {
        struct lane *lane = table_at(&pauses->lanes, throttle->lanes[i]);
        lane->paused_ns = capped_sum(lane->paused_ns, elapsed(throttle->start, end));
    }
    throttle->start = throttle->resumed = 0;
    pauses->open_throttles--;
}

static void open_throttle(struct pauses *pauses, uint32_t id, uint32_t event,
                          const struct perf_trailer *trailer, uint64_t time)
{
    struct throttle *throttle = table_at(&pauses->throttles, id);
    if (throttle->resumed) /* its UNTHROTTLE was lost */
        close_throttle(pauses, throttle, throttle->resumed);
    if (throttle->start)
        return;
    throttle->start = time;
    throttle->tid = trailer->tid;
    pauses->open_throttles++;
    for (int by_thread = 0; by_thread < 2; by_thread++) {
        struct lane_key key = lane_key(event, by_thread, trailer->cpu, trailer->tid);
        throttle->lanes[by_thread] = table_intern(&pauses->lanes, &key, sizeof key);
        struct lane *lane = table_at(&pauses->lanes, throttle->lanes[by_thread]);
        lane->throttle = id;
    }
}

void pauses_add_record(struct pauses *pauses, const struct perf_file *file, struct perf_record *record,
                       const struct perf_trailer *trailer)
{
    if (record->type == RECORD_EXIT) {
        if (pauses->open_throttles)
            TABLE_PUT(&pauses->exits, sizeof(int64_t), (struct thread_exit){trailer->tid, trailer->time});
        return;
    }
    uint64_t time = cursor_u64(&record->body);
    struct throttle_key key = {.id = cursor_u64(&record->body), .cpu = trailer->cpu};
    key.stream_id = cursor_u64(&record->body);
    if (record->body.overrun)
        return;
    if (!time || time > LATEST_TIME) {
        pauses->untimed = true;
        return;
    }
    const struct perf_attr *attr = perf_attr_by_id(file, key.id);
    uint32_t id = table_intern(&pauses->throttles, &key, sizeof key);
    struct throttle *throttle = table_at(&pauses->throttles, id);
    if (record->type == RECORD_THROTTLE)
        open_throttle(pauses, id, attr ? attr->event : 1, trailer, time);
    else if (throttle->start)
        close_throttle(pauses, throttle, time);
}

void pauses_add_sample(struct pauses *pauses, const struct perf_file *file, struct cursor body)
{
    struct perf_sample sample;
    if (perf_sample_parse(file, body, &sample, &(struct perf_variable_fields){0}) != PERF_PARSED)
        return;
    for (int by_thread = 0; by_thread < 2; by_thread++) {
        struct lane_key key = lane_key(sample.attr->event, by_thread, sample.cpu, sample.tid);
        const struct lane *lane = table_lookup(&pauses->lanes, &key, sizeof key);
        struct throttle *throttle = lane ? table_at(&pauses->throttles, lane->throttle) : NULL;
        if (throttle && throttle->start && sample.time > throttle->start + LAST_SAMPLE_DELAY &&
            sample.time <= LATEST_TIME)
            throttle->resumed = MIN(throttle->resumed ?: UINT64_MAX, sample.time);
    }
}

void pauses_add_buffer(struct pauses *pauses, const struct recording *recording,
                       const struct aux_reader *reader, const struct time_conversion *time)
{
    const struct aux_gaps *gaps = &reader->gaps;
    if (!gaps->count && !reader->buffer->ends_early)
        return;
    pauses->aux_gaps += MAX(gaps->count, 1);
    if (!gaps->timed || !time->known) {
        pauses->untimed = true;
        return;
    }
    const struct time_conversion span = {.shift = time->shift, .mult = time->mult};
    uint64_t ns = capped_sum(0, ticks_to_ns(&span, gaps->inner_ticks));
    if (gaps->at_start)
        ns = capped_sum(ns, elapsed(recording->first_time, ticks_to_ns(time, gaps->first_timestamp)));
    if (gaps->open || reader->buffer->ends_early)
        ns = capped_sum(ns, elapsed(ticks_to_ns(time, gaps->last_timestamp), recording->last_time));
    struct lane_key key = lane_key(AUX_LANE, false, reader->buffer->cpu, reader->buffer->tid);
    struct lane *lane = table_entry(&pauses->lanes, &key, sizeof key);
    lane->paused_ns = capped_sum(lane->paused_ns, ns);
}

/* No UNTHROTTLE comes if the thread leaves the CPU for good, or if the record is lost. */
static uint64_t end_without_unthrottle(const struct pauses *pauses, const struct throttle *throttle,
                                       const struct recording *recording)
{
    int64_t tid = throttle->tid;
    const struct thread_exit *gone = table_lookup(&pauses->exits, &tid, sizeof tid);
    return throttle->resumed ?: gone && gone->time >= throttle->start ? gone->time : recording->last_time;
}

void pauses_finish(struct pauses *pauses, struct recording *recording)
{
    TABLE_FOREACH (struct throttle, throttle, &pauses->throttles)
        if (throttle->start)
            close_throttle(pauses, throttle, end_without_unthrottle(pauses, throttle, recording));
    const struct lane *worst = NULL;
    TABLE_FOREACH (const struct lane, lane, &pauses->lanes)
        if (!worst || lane->paused_ns > worst->paused_ns)
            worst = lane;
    uint64_t duration = elapsed(recording->first_time, recording->last_time);
    if (!worst || pauses->untimed || !duration)
        return;
    uint64_t ns = CLAMP(worst->paused_ns, 1, duration); /* a count of 0 would leave the pauses unmeasured */
    g_autofree char *where =
        g_strdup_printf(worst->key.is_thread ? " in thread %" PRId64 : " on CPU %" PRId64, worst->key.number);
    notes_count(&recording->notes, WARNING, "sampling_paused", ns,
                "nanoseconds, %.1f%% of the recording, passed with sampling paused%s",
                100.0 * (double)ns / (double)duration, worst->key.number == NO_ID ? "" : where);
}
