#include "convert/read/perf/spe_merge.h"

#include "convert/base/tournament.h"
#include "convert/read/perf/aux_reader.h"
#include "convert/read/perf/spe_info.h"

enum {
    MEMORY_FOR_BLOCKS = 8 << 20,
    BLOCK_MIN = 2 * SPE_RECORD_MAX,
    BLOCK_MAX = 32 << 10,
    TIME_LOOKAHEAD = 1000,
    DECODED_AHEAD = 16,
};

/* One buffer. Several of its records are decoded at once, so that choosing the next need not wait for that.
 */
struct lane {
    struct aux_reader reader;
    struct sample samples[DECODED_AHEAD];
    uint64_t times[DECODED_AHEAD];
    unsigned next, count;
    uint64_t time; /* of the last sample or, if it has none, of a neighbour; UINT64_MAX in a buffer without
                      times */
    uint64_t period;
    int32_t context; /* the tid of the latest context packet */
    uint16_t core;
    bool ended;
};

struct spe_merge {
    struct recording *recording;
    struct aux_index index;
    struct spe_decoder decoder;
    struct sample_stream stream;
    struct lane *lanes;
    uint32_t lane_count;
    struct tournament tournament;
    uint64_t unconverted;
};

/* A thread's own buffer is surest, then a context packet. Switch records help only where the record's time is
 * known. */
static void attribute(struct lane *lane, struct sample *sample)
{
    const struct aux_buffer *buffer = lane->reader.buffer;
    if (sample->tid != NO_ID)
        lane->context = sample->tid;
    if (G_LIKELY(lane->context != NO_ID && (buffer->cpu != NO_ID || buffer->tid == NO_ID))) {
        sample->tid = lane->context;
        sample->thread_origin = THREAD_OF_CONTEXT;
        return;
    }
    sample->tid = buffer->tid;
    sample->thread_origin =
        buffer->cpu != NO_ID && lane->time != UINT64_MAX ? THREAD_ON_CPU : THREAD_OF_BUFFER;
}

static void decode(struct spe_merge *merge, struct lane *lane, const struct spe_record *record)
{
    struct sample *sample = &lane->samples[lane->count];
    struct measurement *m = &sample->m;
    spe_decode(&merge->decoder, record, lane->core, sample);
    m->cpu = lane->reader.buffer->cpu;
    m->period = lane->period;
    if (m->has & HAS_TICKS && merge->index.time.known) {
        m->time = lane->time = ticks_to_ns(&merge->index.time, m->ticks);
        m->has |= HAS_TIME;
    } else if (m->has & HAS_TICKS) {
        merge->unconverted++;
    }
    attribute(lane, sample);
    lane->times[lane->count++] = lane->time;
}

static enum step refill(struct spe_merge *merge, struct lane *lane, GError **err)
{
    uint64_t fetched = lane->reader.fetched;
    for (lane->next = lane->count = 0; !lane->ended && lane->count < DECODED_AHEAD;) {
        struct spe_record record;
        enum step step = aux_reader_next(&lane->reader, &record, err);
        if (G_UNLIKELY(step == STEP_ERROR))
            return step;
        lane->ended = step == STEP_END;
        if (!lane->ended)
            decode(merge, lane, &record);
    }
    if (G_UNLIKELY(lane->reader.fetched != fetched)) {
        merge->recording->bytes_read += lane->reader.fetched - fetched;
        if (!recording_check(merge->recording, err))
            return STEP_ERROR;
    }
    return lane->count ? STEP_ITEM : STEP_END;
}

/* A buffer's first records may lack a timestamp though later ones have it. */
static bool find_first_time(const struct spe_merge *merge, struct lane *lane, GError **err)
{
    __attribute__((cleanup(aux_reader_free))) struct aux_reader ahead;
    aux_reader_init(&ahead, lane->reader.buffer, BLOCK_MIN);
    lane->time = UINT64_MAX;
    for (int i = 0; merge->index.time.known && i < TIME_LOOKAHEAD; i++) {
        struct spe_record record;
        enum step step = aux_reader_next(&ahead, &record, err);
        if (step != STEP_ITEM)
            return step == STEP_END;
        if (spe_has(&record, FIELD_TIMESTAMP)) {
            lane->time = ticks_to_ns(&merge->index.time, record.values[FIELD_TIMESTAMP]);
            break;
        }
    }
    return true;
}

static bool open_lane(struct spe_merge *merge, const struct aux_buffer *buffer, struct spe_cpu cpu,
                      GError **err)
{
    struct lane *lane = &merge->lanes[merge->lane_count++];
    aux_reader_init(&lane->reader, buffer,
                    CLAMP(MEMORY_FOR_BLOCKS / merge->index.buffers.count, BLOCK_MIN, BLOCK_MAX));
    lane->context = NO_ID;
    lane->period = recording_event(merge->recording, (uint32_t)cpu.event)->period;
    if (!spe_decoder_core(&merge->decoder, cpu, &lane->core, err) || !find_first_time(merge, lane, err))
        return false;
    enum step step = refill(merge, lane, err);
    if (step == STEP_ITEM)
        tournament_add(&merge->tournament, *lane->times, lane);
    return step != STEP_ERROR;
}

static bool emit_until(void *state, uint64_t limit, GError **err)
{
    struct spe_merge *merge = state;
    struct tournament *tournament = &merge->tournament;
    while (tournament->count && tournament_lowest_key(tournament) <= limit) {
        struct lane *lane = tournament_winner(tournament);
        *room_for_sample(merge->recording, 0) = lane->samples[lane->next++];
        enum step step = lane->next < lane->count ? STEP_ITEM : refill(merge, lane, err);
        if (step == STEP_ERROR)
            return false;
        if (step == STEP_END)
            tournament_remove(tournament);
        else
            tournament_advance(tournament, lane->times[lane->next]);
    }
    return true;
}

bool spe_merge_open(struct spe_merge **result, struct perf_file *file, struct cursor words, uint64_t offset,
                    GError **err)
{
    struct spe_merge *merge = g_new0(struct spe_merge, 1);
    *result = merge;
    merge->recording = file->recording;
    merge->stream = (struct sample_stream){emit_until, merge};
    spe_decoder_init(&merge->decoder, file->recording);

    __attribute__((cleanup(spe_info_free))) struct spe_info info;
    if (!spe_info_read(&info, file, words, offset, err) || !aux_index_build(&merge->index, file, err))
        return false;
    merge->lanes = g_new0(struct lane, merge->index.buffers.count);
    TABLE_FOREACH (const struct aux_buffer, buffer, &merge->index.buffers)
        if (!open_lane(merge, buffer, spe_info_cpu(&info, buffer->cpu), err))
            return false;
    tournament_begin(&merge->tournament);
    return true;
}

void spe_merge_free(struct spe_merge *merge)
{
    if (!merge)
        return;
    for (uint32_t i = 0; i < merge->lane_count; i++)
        aux_reader_free(&merge->lanes[i].reader);
    g_free(merge->lanes);
    tournament_free(&merge->tournament);
    spe_decoder_free(&merge->decoder);
    aux_index_free(&merge->index);
    g_free(merge);
}

bool spe_merge_has_data(const struct spe_merge *merge)
{
    return merge && merge->lane_count;
}

const struct sample_stream *spe_merge_stream(const struct spe_merge *merge)
{
    return merge ? &merge->stream : NULL;
}

void spe_merge_add_pauses(const struct spe_merge *merge, struct pauses *pauses)
{
    for (uint32_t i = 0; i < merge->lane_count; i++)
        pauses_add_buffer(pauses, merge->recording, &merge->lanes[i].reader, &merge->index.time);
}

bool spe_merge_finish(struct spe_merge *merge, GError **err)
{
    for (const struct lane *lane = merge->lanes; lane && lane < merge->lanes + merge->lane_count; lane++)
        if (!spe_decoder_tally(&merge->decoder, &lane->reader.scanner, lane->reader.first_bad_near, err))
            return false;
    spe_decoder_finish(&merge->decoder);
    notes_count(&merge->recording->notes, NOTE, "spe_no_clock", merge->unconverted,
                "SPE records have time_ticks but no time_ns, as the file has no TIME_CONV record");
    return true;
}
