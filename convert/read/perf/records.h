/* The reader's state, shared by the files that each handle one family of records. */
#pragma once

#include "convert/read/perf/counts.h"
#include "convert/read/perf/injected.h"
#include "convert/read/perf/pauses.h"
#include "convert/read/perf/sample.h"
#include "convert/read/perf/spe_merge.h"

/* Counted while reading, and turned into diagnostics at the end. */
struct losses {
    uint64_t lost_records;
    uint64_t lost_by_hardware; /* LOST_SAMPLES from a driver */
    uint64_t lost_restated;    /* LOST_SAMPLES that perf adds at exit, which restate LOST records */
    uint64_t filtered, throttled, aux_truncated, aux_collisions, aux_errors, maps_timed_out;
    uint64_t aux_skipped_bytes;
    uint32_t aux_kind;
};

struct perf_reader {
    struct perf_file file;
    struct recording *recording;
    struct spe_merge *spe; /* or NULL */
    struct injected injected;
    struct losses losses;
    struct pauses pauses;
    struct perf_counts counts;
};

/* Each of these leaves record->body.overrun set, and changes nothing, if the record is too short. */
bool perf_read_sample(struct perf_reader *reader, struct perf_record *record, GError **err);
void perf_read_kernel_record(struct perf_reader *reader, struct perf_record *record);
bool perf_read_tool_record(struct perf_reader *reader, struct perf_record *record, GError **err);

/* Does the same as perf_read_sample, but faster, for the whole samples of usual events that the bytes begin
 * with. Returns their size. */
size_t perf_read_usual_samples(struct perf_reader *reader, const uint8_t *bytes, size_t size);

/* The tool records that stand in for a pipe's header. */
bool perf_read_header_record(struct perf_file *file, struct perf_record *record, GError **err);

/* These write diagnostics, once every sample has been emitted. */
void perf_note_losses(struct perf_reader *reader);
void perf_note_unused_fields(const struct perf_file *file);
