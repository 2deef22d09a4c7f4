#include "convert/read/perf/reader.h"

#include "convert/read/perf/events.h"
#include "convert/read/perf/header.h"
#include "convert/read/perf/records.h"

#include <inttypes.h>

enum { BYTES_PER_PROGRESS = 256 << 10 };

static bool read_record(struct perf_reader *reader, struct perf_record *record, GError **err)
{
    bool ok = true;
    if (G_UNLIKELY(reader->pauses.open_throttles) && record->type == RECORD_SAMPLE)
        pauses_add_sample(&reader->pauses, &reader->file, record->body);
    if (G_LIKELY(record->type == RECORD_SAMPLE))
        ok = perf_read_sample(reader, record, err);
    else if (!perf_record_name(record->type))
        notes_count(&reader->recording->notes, NOTE, "unknown_records", 1,
                    "records of unknown types were skipped, the first of type %" PRIu32
                    " at offset 0x%" PRIx64,
                    record->type, record->offset);
    else if (record->type < RECORD_HEADER_ATTR)
        perf_read_kernel_record(reader, record);
    else
        ok = perf_read_tool_record(reader, record, err);
    if (G_UNLIKELY(ok && record->body.overrun))
        return recording_damaged(reader->recording, err, "malformed_records", record->offset,
                                 "a %s record is too short for its fields", perf_record_name(record->type));
    return ok;
}

static bool read_records(struct perf_reader *reader, GError **err)
{
    SCOPED_PERF_STREAM stream;
    perf_stream_init(&stream, &reader->file, false);
    struct perf_record record;
    enum step step;
    for (size_t unchecked = 0; (step = perf_stream_next(&stream, &record, err)) == STEP_ITEM;) {
        unchecked += RECORD_HEADER_SIZE + record.body.left;
        if (!read_record(reader, &record, err))
            return false;
        size_t at_hand;
        const uint8_t *bytes = perf_stream_at_hand(&stream, &at_hand);
        size_t taken = perf_read_usual_samples(reader, bytes, at_hand);
        perf_stream_skip(&stream, taken);
        unchecked += taken;
        if (unchecked < BYTES_PER_PROGRESS)
            continue;
        unchecked = 0;
        if (!recording_check(reader->recording, err))
            return false;
        if (!spe_merge_has_data(reader->spe))
            reader->recording->bytes_read = stream.bytes_before + stream.offset;
    }
    if (step == STEP_END && !reader->file.attrs.count)
        return fail_at(err, stream.offset, "the stream ends before it describes any event");
    return step == STEP_END && recording_check(reader->recording, err);
}

bool perf_read(const struct input *input, struct recording *recording, GError **err)
{
    struct perf_reader reader = {.recording = recording};
    perf_counts_init(&reader.counts);
    pauses_init(&reader.pauses);
    bool ok = perf_file_open(&reader.file, input, recording, err) && read_records(&reader, err) &&
              perf_finish_stat(&reader.counts, &reader.file, err);
    if (ok) {
        perf_events_update(&reader.file);
        injected_finish(&reader.injected, recording);
        ok = emit_input_end(recording, spe_merge_stream(reader.spe), err) &&
             (!reader.spe || spe_merge_finish(reader.spe, err));
        perf_note_losses(&reader);
        perf_note_unused_fields(&reader.file);
    }
    pauses_free(&reader.pauses);
    perf_counts_free(&reader.counts);
    spe_merge_free(reader.spe);
    perf_file_close(&reader.file);
    return ok;
}
