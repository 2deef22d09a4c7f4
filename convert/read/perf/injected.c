#include "convert/read/perf/injected.h"

bool injected_is_branch_or_instruction(const struct perf_attr *attr)
{
    return attr->name &&
           (g_str_has_prefix(attr->name, "branch") || g_str_has_prefix(attr->name, "instructions"));
}

static unsigned rank_of(const struct recording *recording, const struct perf_attr *attr,
                        const struct sample *sample)
{
    const struct source *source = table_at(&recording->sources.sources, sample->m.source);
    if (injected_is_branch_or_instruction(attr))
        return attr->name[0] == 'b' ? 3 : 2;
    if (!source->class)
        return 1;
    return g_strcmp0(attr->name, "memory") == 0 ? 5 : 4;
}

/* Time alone cannot tell records apart: the clock is coarse, or absent. */
static bool same_record(const struct injected *injected, const struct perf_attr *attr, const struct sample *b)
{
    const struct sample *a = &injected->best;
    if (attr->event <= injected->last_event) /* perf writes a record's samples in the order of their events */
        return false;
    if (!injected_is_branch_or_instruction(attr) && a->m.addr && b->m.addr && a->m.addr != b->m.addr)
        return false;
    return a->m.time == b->m.time && a->ip == b->ip && a->m.cpu == b->m.cpu && a->tid == b->tid;
}

static void close_group(struct injected *injected, struct recording *recording)
{
    if (injected->best_rank) {
        *room_for_sample(recording, injected->best.m.time) = injected->best;
        injected->kept++;
    }
    injected->best_rank = 0;
}

void injected_add(struct injected *injected, struct recording *recording, const struct perf_attr *attr,
                  const struct sample *sample, bool has_spe_data)
{
    /* perf ends each timeless buffer with an empty sample that stands for no record. */
    bool empty = !sample->ip && !sample->m.latency && injected_is_branch_or_instruction(attr);
    if (empty || has_spe_data) {
        injected->dropped++;
        return;
    }
    if (!same_record(injected, attr, sample))
        close_group(injected, recording);
    injected->dropped += injected->best_rank != 0;
    injected->last_event = attr->event;
    unsigned rank = rank_of(recording, attr, sample);
    if (rank > injected->best_rank) {
        injected->best = *sample;
        injected->best_rank = rank;
    }
}

void injected_finish(struct injected *injected, struct recording *recording)
{
    close_group(injected, recording);
    notes_count(&recording->notes, NOTE, "injected_copies", injected->dropped,
                "samples from perf inject repeat an SPE record that is stored once, and were left out");
    notes_count(
        &recording->notes, NOTE, "injected_samples", injected->kept,
        "samples hold perf's reading of SPE records, which loses detail; convert the original recording");
}
