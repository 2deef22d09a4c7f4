/* An opened perf.data: its container, events and header features. */
#pragma once

#include "convert/base/cursor.h"
#include "convert/model/recording.h"
#include "convert/read/input/input.h"
#include "convert/read/perf/format.h"

enum { CPU_LIMIT = 65536, NAME_LIMIT = 4096 };

/* What a sample's layout and meaning depend on. Its id in perf_file.attrs is that of its event. */
struct perf_attr {
    uint32_t type;
    uint64_t config, config1, config2, period;
    uint64_t sample_type, read_format, branch_sample_type, regs_user, regs_intr;
    bool inherit, frequency, sample_id_all;
    bool own_clock;                            /* perf record -k chose the clock of its records */
    uint8_t head_size, middle_size, tail_size; /* of its samples' stretches */
    uint64_t first_id;
    uint16_t event;
    const char *name, *unit; /* as recorded, or NULL */
    double scale;            /* of its counts; 0 for none */
    /* Worked out by perf_events_update: */
    bool branch_counters; /* follow the branch stack */
    bool ibs, spe;
    bool counter_sets; /* its raw data holds IBM Z counter sets */
    bool no_accesses;  /* its addresses and data sources mean nothing */
    bool injected;     /* made from SPE records by perf inject */
    bool usual;        /* it is none of these and no software event, and its fields are the usual ones */
};

struct perf_pmu {
    uint64_t type; /* key */
    const char *name;
};

struct perf_group {
    uint32_t first, count; /* attrs, counted from 0 */
};

struct perf_file {
    const struct input *input;
    struct recording *recording;
    bool big_endian, pipe;
    bool whole; /* finished, and at least as long as its header says: so bad records are not a cut */
    uint64_t data_start, data_end;
    struct table attrs, ids, pmus, groups;
    bool modelled;     /* written by the model of cores; worked out by perf_events_update */
    bool events_stale; /* perf_events_update is due */
    unsigned event_updates;
};

TABLE_ACCESSOR(perf_attr_at, struct perf_attr, struct perf_file, attrs)
