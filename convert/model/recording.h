/* All that a reader sees: what an input says of itself as a whole, and a sink for its records. */
#pragma once

#include "convert/base/notes.h"
#include "convert/model/machine.h"
#include "convert/model/recorded_chains.h"
#include "convert/model/records.h"
#include "convert/model/sources.h"

struct recording_options {
    const char *scratch_folder;
    const char *cpu_model;   /* or NULL */
    const char *recorded_at; /* as from utc_text, or NULL */
    uint32_t line_size;      /* or 0 */
    bool strict, embed_source;
};

enum { EVENT_LIMIT = 16384, CGROUP_LIMIT = UINT16_MAX, DISTINCT_LIMIT = 1 << 28 };

/* perf_event_attr.type; higher numbers are given out at boot. */
enum { TYPE_HARDWARE, TYPE_SOFTWARE, TYPE_TRACEPOINT, TYPE_HW_CACHE, TYPE_RAW, TYPE_BREAKPOINT };

struct event {
    const char *name, *pmu, *unit;
    const char *command; /* the one that it counted, if the input holds several; else NULL */
    bool counted;        /* has readings */
    bool has_attr;
    uint32_t type;
    uint64_t config;
    uint64_t period, frequency, latency_threshold; /* 0 if none */
    bool sees_contention; /* known, even without a sample, to report HITM or peer hits with addresses */
};

/* A sample can come before the record that names its cgroup. */
struct cgroup {
    uint64_t id; /* key; the kernel's */
    const char *path;
};

struct recording {
    const struct recording_options *options;
    struct record_sink sink; /* all zero if no record will be emitted */
    const char *format;
    GStringChunk *strings;
    struct table notes;
    struct machine machine;
    struct table events;
    struct table cgroups;
    struct sources sources;
    struct recorded_chains chains;
    GHashTable *build_ids; /* from the recording's table: interned path to struct build_id */
    const char *kallsyms;  /* the copy in a directory from perf record --kcore, or NULL */

    uint64_t first_time, last_time; /* first > last if nothing has a time */
    uint64_t readings;
    bool complete;
    const char *unobservable; /* a reader's reason why contention cannot be seen, with the remedy */
    GError *excess;           /* the first limit that was passed */

    /* For other threads: */
    _Atomic uint64_t bytes_read; /* for a progress display */
    _Atomic bool cancelled;      /* set it, and the reader stops at its next check */
};

void recording_init(struct recording *recording, const struct recording_options *options);
void recording_free(struct recording *recording);

TABLE_ACCESSOR(recording_event, struct event, struct recording, events)
TABLE_ACCESSOR(recording_cgroup, struct cgroup, struct recording, cgroups)

/* The place in `cgroups` of the one with the kernel's id, added if need be; 0 past the limit. */
uint16_t recording_add_cgroup(struct recording *recording, uint64_t id);

/* A copy that lives as long as the recording. Equal strings get equal pointers. */
const char *recording_intern(struct recording *recording, const char *text);

/* Whether it comes from perf stat, and so has counts and no samples. */
static inline bool recording_is_stat(const struct recording *recording)
{
    return g_str_has_prefix(recording->format, "perf-stat");
}

/* Whether an event's levels and latencies, or those of any event, come from the model of cores. */
bool event_is_modelled(const struct event *event);
bool recording_is_modelled(const struct recording *recording);

/* Widens the recording's span. */
static inline void recording_saw_time(struct recording *recording, uint64_t time)
{
    if (G_UNLIKELY(time > LATEST_TIME))
        return;
    recording->first_time = MIN(recording->first_time, time);
    recording->last_time = MAX(recording->last_time, time);
}

/* Notes damage that can be survived, or under --strict fails. `kind` names the diagnostic. */
bool recording_damaged(struct recording *recording, GError **err, const char *kind, uint64_t offset,
                       const char *format, ...) G_GNUC_PRINTF(5, 6);

/* Notes a time, latency or period that was left out because the database could not hold it or its sums. */
void recording_note_absurd(struct recording *recording, const char *what);

/* Whether `count` is within the limit. If not, recording_check fails from now on, and names it. */
bool recording_allows(struct recording *recording, uint64_t count, uint64_t limit, const char *things);

/* False once records can no longer be kept. A reader calls it every few thousand, and then stops. */
bool recording_check(struct recording *recording, GError **err);

/* Emits the sample that the caller then puts here, before it emits or checks anything else. Samples with a
 * time may come out of order: they are held until a round or the input ends. With 0 its turn has come. */
static inline struct sample *room_for_sample(struct recording *recording, uint64_t time)
{
    return recording->sink.room_for_sample(recording->sink.state, time);
}

/* Gives the sample its cookie. */
static inline void emit_stack_dump(struct recording *recording, const struct stack_dump *dump,
                                   struct sample *sample)
{
    if (!recording->sink.hold_dump)
        return;
    sample->chain_cookie = recording->sink.hold_dump(recording->sink.state, dump);
    sample->has_dump = sample->chain_cookie;
}

static inline void emit_change(struct recording *recording, const struct task_change *change)
{
    recording->sink.hold_change(recording->sink.state, change);
}

/* perf has swept all buffers once more: nothing older than the sweep before can follow. `merged` is asked for
 * its samples between the held records, and may be NULL. */
static inline bool emit_round_end(struct recording *recording, const struct sample_stream *merged,
                                  GError **err)
{
    return recording->sink.release(recording->sink.state, false, merged, err);
}

static inline bool emit_input_end(struct recording *recording, const struct sample_stream *merged,
                                  GError **err)
{
    return recording->sink.release(recording->sink.state, true, merged, err);
}

void emit_reading(struct recording *recording, const struct reading *reading);
