#include "convert/read/perf/stream.h"

#include "convert/read/input/unwrap.h"

#include <inttypes.h>

enum { UNPACKED_SIZE = 256 << 10 };

const char *perf_record_name(uint32_t type)
{
    static const char *const names[RECORD_TYPES] = {
        [RECORD_MMAP] = "MMAP",
        "LOST",
        "COMM",
        "EXIT",
        "THROTTLE",
        "UNTHROTTLE",
        "FORK",
        "READ",
        "SAMPLE",
        "MMAP2",
        "AUX",
        "ITRACE_START",
        "LOST_SAMPLES",
        "SWITCH",
        "SWITCH_CPU_WIDE",
        "NAMESPACES",
        "KSYMBOL",
        "BPF_EVENT",
        "CGROUP",
        "TEXT_POKE",
        "AUX_OUTPUT_HW_ID",
        "CALLCHAIN_DEFERRED",
        [RECORD_HEADER_ATTR] = "HEADER_ATTR",
        "HEADER_EVENT_TYPE",
        "HEADER_TRACING_DATA",
        "HEADER_BUILD_ID",
        "FINISHED_ROUND",
        "ID_INDEX",
        "AUXTRACE_INFO",
        "AUXTRACE",
        "AUXTRACE_ERROR",
        "THREAD_MAP",
        "CPU_MAP",
        "STAT_CONFIG",
        "STAT",
        "STAT_ROUND",
        "EVENT_UPDATE",
        "TIME_CONV",
        "HEADER_FEATURE",
        "COMPRESSED",
        "FINISHED_INIT",
        "COMPRESSED2",
        "BPF_METADATA",
        "SCHEDSTAT_CPU",
        "SCHEDSTAT_DOMAIN",
    };
    return type < RECORD_TYPES ? names[type] : NULL;
}

static void start_file(struct perf_stream *stream, uint32_t id)
{
    window_free(&stream->window);
    stream->file_id = id;
    stream->window.file = table_at(&stream->perf->input->files, id);
    stream->offset = id == 1 ? stream->perf->data_start : 0;
    stream->end = id == 1 ? stream->perf->data_end : stream->window.file->size;
    if (stream->zstd)
        ZSTD_DCtx_reset(stream->zstd, ZSTD_reset_session_only);
}

void perf_stream_init(struct perf_stream *stream, const struct perf_file *perf, bool quiet)
{
    *stream = (struct perf_stream){.perf = perf, .quiet = quiet};
    start_file(stream, 1);
}

void perf_stream_free(struct perf_stream *stream)
{
    window_free(&stream->window);
    ZSTD_freeDCtx(stream->zstd);
    g_free(stream->unpacked.dst);
}

/* Gives up the rest of the current file. A file that is whole cannot have been cut, so it is corrupt. */
static enum step abandon(struct perf_stream *stream, uint64_t offset, const char *cause, GError **err)
{
    const struct perf_file *perf = stream->perf;
    const char *name = stream->window.file->name;
    g_autofree char *where = g_strconcat(cause, name ? " in " : "", name, NULL);
    stream->offset = stream->end;
    stream->draining = false;
    stream->unpacked.pos = stream->unpacked_at = 0;
    if (perf->whole && stream->file_id == 1)
        return fail_at(err, offset, "%s", where), STEP_ERROR;
    bool known_from_header = !perf->pipe && stream->file_id == 1;
    bool reported = stream->quiet || known_from_header || input_wrapper_is_cut(perf->input);
    return reported || recording_damaged(perf->recording, err, "truncated", offset, "%s", where) ? STEP_END
                                                                                                 : STEP_ERROR;
}

static inline uint16_t read_header(const struct perf_stream *stream, const uint8_t *bytes,
                                   struct perf_record *record)
{
    struct cursor c = {bytes, RECORD_HEADER_SIZE, stream->perf->big_endian, false};
    record->type = cursor_u32(&c);
    record->misc = cursor_u16(&c);
    record->file = stream->window.file;
    record->payload_size = 0;
    return cursor_u16(&c);
}

static inline void set_body(const struct perf_stream *stream, const uint8_t *bytes, uint16_t size,
                            struct perf_record *record)
{
    record->body = (struct cursor){bytes + RECORD_HEADER_SIZE, size - RECORD_HEADER_SIZE,
                                   stream->perf->big_endian, false};
}

static enum step next_unpacked(struct perf_stream *stream, struct perf_record *record, GError **err)
{
    for (ZSTD_outBuffer *out = &stream->unpacked;;) {
        uint8_t *bytes = (uint8_t *)out->dst + stream->unpacked_at;
        size_t left = out->pos - stream->unpacked_at;
        uint16_t size = left >= RECORD_HEADER_SIZE ? read_header(stream, bytes, record) : UINT16_MAX;
        if (size < RECORD_HEADER_SIZE)
            return abandon(stream, stream->packed_offset, "a compressed record is smaller than its header",
                           err);
        if (size <= left) {
            set_body(stream, bytes, size, record);
            record->offset = stream->packed_offset;
            stream->unpacked_at += size;
            return STEP_ITEM;
        }
        memmove(out->dst, bytes, left);
        out->pos = left;
        stream->unpacked_at = 0;
        size_t consumed = stream->packed.pos;
        if (ZSTD_isError(ZSTD_decompressStream(stream->zstd, out, &stream->packed)))
            return abandon(stream, stream->packed_offset, "the zstd data of a compressed record is corrupt",
                           err);
        stream->unpacked_total += out->pos - left;
        if (!check_decompression_ratio(stream->perf->input->packed_size, stream->unpacked_total, err))
            return STEP_ERROR;
        if (out->pos == left && stream->packed.pos == consumed) {
            stream->draining = false;
            return STEP_END;
        }
    }
}

static enum step start_unpacking(struct perf_stream *stream, struct perf_record *record, GError **err)
{
    struct cursor packed = record->body;
    if (record->type == RECORD_COMPRESSED2) /* has a length, since padding follows */
        packed = cursor_take(&record->body, cursor_u64(&record->body));
    if (packed.overrun)
        return abandon(stream, record->offset, "a compressed record is shorter than it says", err);
    if (!stream->zstd) {
        stream->zstd = ZSTD_createDCtx();
        stream->unpacked = (ZSTD_outBuffer){g_malloc(UNPACKED_SIZE), UNPACKED_SIZE, 0};
    }
    stream->packed = (ZSTD_inBuffer){packed.at, packed.left, 0};
    stream->packed_offset = record->offset;
    stream->draining = true;
    return STEP_END;
}

/* Two types are followed by bytes that their size does not cover. */
static enum step skip_payload(struct perf_stream *stream, struct perf_record *record, GError **err)
{
    struct cursor c = record->body;
    uint64_t size = record->type == RECORD_AUXTRACE ? cursor_u64(&c) : cursor_u32(&c);
    record->payload_offset = stream->offset;
    record->payload_size = MIN(size, stream->end - stream->offset);
    stream->offset += record->payload_size;
    if (size > record->payload_size &&
        abandon(stream, record->offset, "a record's data runs past the end of the records", err) ==
            STEP_ERROR)
        return STEP_ERROR;
    return STEP_ITEM;
}

/* The length of the lines of text that `bytes` starts with. Text has no zero byte and a record's type has
 * three, which in a little-endian stream come after the byte that numbers it. */
static size_t text_length(const char *bytes, size_t size, bool big_endian)
{
    size_t length = strnlen(bytes, size);
    if (length && length < size && !big_endian)
        length--;
    const char *newline = memrchr(bytes, '\n', length);
    return newline ? (size_t)(newline + 1 - bytes) : 0;
}

/* `perf record -o - > file 2>&1` puts perf's messages and the program's output between the records. */
static enum step skip_text(struct perf_stream *stream, GError **err)
{
    uint64_t offset = stream->offset;
    size_t size = MIN(stream->end - offset, UINT16_MAX);
    const char *bytes = (const char *)window_at(&stream->window, offset, size, err);
    if (!bytes)
        return STEP_ERROR;
    size_t length = text_length(bytes, size, stream->perf->big_endian);
    if (!length || !g_utf8_validate_len(bytes, length, NULL))
        return abandon(stream, offset, "the data is neither a record nor a line of text", err);
    if (!stream->quiet)
        notes_count(&stream->perf->recording->notes, NOTE, "text_skipped", length,
                    "bytes of text between the records were skipped, the first at offset 0x%" PRIx64
                    "; save the pipe without 2>&1",
                    offset);
    stream->offset += length;
    return STEP_END;
}

/* STEP_END here means only that there is no record to hand out yet. */
static inline enum step next_stored(struct perf_stream *stream, struct perf_record *record, GError **err)
{
    uint64_t offset = stream->offset, left = stream->end - offset;
    if (G_UNLIKELY(left < RECORD_HEADER_SIZE))
        return abandon(stream, offset, "the data is cut off inside a record's header", err);
    const uint8_t *bytes = window_at(&stream->window, offset, RECORD_HEADER_SIZE, err);
    if (G_UNLIKELY(!bytes))
        return STEP_ERROR;
    uint16_t size = read_header(stream, bytes, record);
    if (G_UNLIKELY(record->type > UINT16_MAX) && stream->perf->pipe)
        return skip_text(stream, err);
    if (G_UNLIKELY(size < RECORD_HEADER_SIZE))
        return abandon(stream, offset, "a record's size is smaller than its header", err);
    if (G_UNLIKELY(size > left))
        return abandon(stream, offset, "a record runs past the end of the data", err);
    if (G_UNLIKELY(!(bytes = window_at(&stream->window, offset, size, err))))
        return STEP_ERROR;
    set_body(stream, bytes, size, record);
    record->offset = offset;
    stream->offset += size;

    if (G_LIKELY(record->type < RECORD_HEADER_ATTR))
        return STEP_ITEM;
    if (record->type == RECORD_COMPRESSED || record->type == RECORD_COMPRESSED2)
        return start_unpacking(stream, record, err);
    if (record->type == RECORD_AUXTRACE || record->type == RECORD_HEADER_TRACING_DATA)
        return skip_payload(stream, record, err);
    return STEP_ITEM;
}

enum step perf_stream_next(struct perf_stream *stream, struct perf_record *record, GError **err)
{
    for (;;) {
        enum step step = STEP_END;
        if (stream->draining) {
            step = next_unpacked(stream, record, err);
        } else if (G_LIKELY(stream->offset < stream->end)) {
            step = next_stored(stream, record, err);
        } else if (stream->unpacked.pos > stream->unpacked_at) {
            step = abandon(stream, stream->packed_offset, "the compressed data ends inside a record", err);
        } else if (stream->file_id < stream->perf->input->files.count) {
            stream->bytes_before += stream->window.file->size;
            start_file(stream, stream->file_id + 1);
        } else {
            return STEP_END;
        }
        if (G_LIKELY(step != STEP_END))
            return step;
    }
}

const uint8_t *perf_stream_at_hand(const struct perf_stream *stream, size_t *size)
{
    if (stream->draining) {
        *size = stream->unpacked.pos - stream->unpacked_at;
        return (const uint8_t *)stream->unpacked.dst + stream->unpacked_at;
    }
    const struct window *window = &stream->window;
    uint64_t into = stream->offset - window->start;
    *size = into < window->size ? MIN(window->size - into, stream->end - stream->offset) : 0;
    return *size ? window->bytes + into : NULL;
}

void perf_stream_skip(struct perf_stream *stream, size_t size)
{
    if (stream->draining)
        stream->unpacked_at += size;
    else
        stream->offset += size;
}
