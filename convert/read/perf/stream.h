/* The records of a perf.data in stored order: through all files of a directory, and decompressed. */
#pragma once

#include "convert/read/input/window.h"
#include "convert/read/perf/file.h"

#include <zstd.h>

enum step { STEP_ITEM, STEP_END, STEP_ERROR };

struct perf_record {
    uint32_t type;
    uint16_t misc;
    struct cursor body; /* after the header; valid until the next record is read */
    const struct input_file *file;
    uint64_t offset; /* for a compressed record, that of the one that held it */
    /* The bytes that follow an AUXTRACE record, as far as they are in the file: */
    uint64_t payload_offset, payload_size;
};

struct perf_stream {
    const struct perf_file *perf;
    bool quiet; /* leaves damage for another pass to report */
    uint32_t file_id;
    struct window window;
    uint64_t offset, end;
    uint64_t bytes_before; /* in the files that are done */
    /* All compressed records of a file form one zstd frame, and a record can straddle two of them. */
    ZSTD_DCtx *zstd;
    ZSTD_inBuffer packed;
    ZSTD_outBuffer unpacked;
    size_t unpacked_at;
    bool draining;
    uint64_t packed_offset, unpacked_total;
};

void perf_stream_init(struct perf_stream *stream, const struct perf_file *perf, bool quiet);
void perf_stream_free(struct perf_stream *stream);
#define SCOPED_PERF_STREAM __attribute__((cleanup(perf_stream_free))) struct perf_stream

/* A cut or damaged file ends after its last whole record, and is reported to the trace. */
enum step perf_stream_next(struct perf_stream *stream, struct perf_record *record, GError **err);

/* The bytes after the last record, as far as they have been read already. The caller may take whole records
 * from them by itself, if they are the kernel's, and then skips those. */
const uint8_t *perf_stream_at_hand(const struct perf_stream *stream, size_t *size);
void perf_stream_skip(struct perf_stream *stream, size_t size);

/* NULL for a type that we do not know. */
const char *perf_record_name(uint32_t type);
