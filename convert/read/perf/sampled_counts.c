/* Counter values that come with samples. */
#include "convert/read/perf/counts.h"
#include "convert/read/perf/events.h"

static struct reading reading_at(const struct perf_sample *sample, uint32_t event)
{
    struct reading reading = READING_OF(event);
    reading.timed = sample->attr->sample_type & SAMPLE_TIME && sample->time != UINT64_MAX;
    reading.time = reading.timed ? sample->time : 0;
    reading.cpu = sample->cpu;
    reading.tid = sample->tid;
    return reading;
}

static void skip_times(struct cursor *c, uint64_t format)
{
    cursor_bytes(c, (format & READ_ENABLED ? 8 : 0) + (format & READ_RUNNING ? 8 : 0));
}

/* Like perf, this does not scale: the members of a group run together, so their ratios hold. */
void perf_read_group(struct perf_counts *counts, struct perf_file *file, const struct perf_sample *sample,
                     struct cursor values)
{
    const struct perf_attr *leader = sample->attr;
    uint64_t format = leader->read_format;
    struct cursor c = values;
    if (format & READ_GROUP) {
        cursor_u64(&c);
        skip_times(&c, format);
    }
    for (uint32_t member = leader->event; c.left; member++) {
        struct cumulative now = {.value = cursor_u64(&c)};
        if (!(format & READ_GROUP))
            skip_times(&c, format);
        const struct perf_attr *attr = member <= file->attrs.count ? table_at(&file->attrs, member) : NULL;
        now.key = (struct cumulative_key){member, sample->cpu, 0};
        if (format & READ_ID) {
            now.key = (struct cumulative_key){.id = cursor_u64(&c)};
            attr = perf_attr_by_id(file, now.key.id);
        }
        cursor_bytes(&c, format & READ_LOST ? 8 : 0);
        if (!attr) {
            notes_count(&file->recording->notes, WARNING, "unknown_event_counts", 1,
                        "counts in samples have ids that belong to no event, and were skipped");
            continue;
        }
        now.key.thread = leader->inherit ? sample->tid : 0;
        struct reading reading = reading_at(sample, attr->event);
        reading.value = (double)perf_counts_increase(counts, file->recording, &now).value;
        emit_reading(file->recording, &reading);
    }
}

enum { SET_MARK = 0xfeef, SET_LIMIT = 448, TRAILER_SIZE = 64, MACHINE_TYPE_AT = 56, COUNTERS_LOST = 0x28 };

static uint32_t event_of_counter(struct perf_counts *counts, struct recording *recording, uint64_t number)
{
    struct set_counter *counter = table_entry(&counts->set_counters, &number, sizeof number);
    if (!counter->event) {
        g_autofree char *name = g_strdup_printf("cpum_cf/event=%u/", (unsigned)number);
        TABLE_ADD(&recording->events,
                  (struct event){.name = recording_intern(recording, name), .pmu = "cpum_cf_diag"});
        counter->event = recording->events.count;
    }
    return counter->event;
}

static void read_trailer(struct recording *recording, struct cursor trailer)
{
    struct cursor type = cursor_after(trailer, MACHINE_TYPE_AT);
    unsigned machine_type = cursor_u16(&type);
    if (cursor_u8(&trailer) & COUNTERS_LOST)
        notes_count(&recording->notes, WARNING, "counter_data_lost", 1,
                    "the machine reports that counter sets lost data, so some counts are too low");
    if (machine_type && !recording->machine.cpuid) {
        g_autofree char *cpuid = g_strdup_printf("IBM,%x", machine_type);
        recording->machine.cpuid = recording_intern(recording, cpuid);
    }
}

/* Splits off the next set. False at the trailer. */
static bool next_set(struct cursor *c, unsigned *set, struct cursor *values)
{
    struct cursor head = *c;
    if (cursor_u16(&head) != SET_MARK)
        return false;
    *set = cursor_u16(&head);
    unsigned count = cursor_u16(&head);
    cursor_u16(&head);
    *values = cursor_array(&head, count, 8);
    *c = head;
    return true;
}

/* Each sample holds the increase of every counter since the event was put on its CPU. */
void perf_read_counter_sets(struct perf_counts *counts, struct recording *recording,
                            const struct perf_sample *sample, struct cursor raw)
{
    static const uint16_t first_counters[] = {0, 32, 64, 128, 448};
    struct cursor sets = {.at = raw.at, .left = raw.left, .big_endian = true};
    struct cursor trailer = sets, values;
    unsigned set;
    while (next_set(&trailer, &set, &values))
        ;
    if (trailer.left < TRAILER_SIZE) {
        notes_count(&recording->notes, WARNING, "malformed_counter_sets", 1,
                    "samples whose counter sets overrun their raw data gave no counts");
        return;
    }
    read_trailer(recording, trailer);
    while (next_set(&sets, &set, &values)) {
        if (set >= G_N_ELEMENTS(first_counters) || values.left / 8 > SET_LIMIT) {
            notes_count(&recording->notes, NOTE, "unknown_counter_sets", 1,
                        "counter sets of an unknown kind were skipped, the first with number %u", set);
            continue;
        }
        for (uint64_t number = first_counters[set]; values.left; number++) {
            struct reading reading = reading_at(sample, event_of_counter(counts, recording, number));
            reading.value = (double)cursor_u64(&values);
            emit_reading(recording, &reading);
        }
    }
}
