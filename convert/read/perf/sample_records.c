/* SAMPLE records become samples. */
#include "convert/model/word_meaning.h"
#include "convert/read/perf/events.h"
#include "convert/read/perf/ibs.h"
#include "convert/read/perf/records.h"

static inline uint8_t page_shift(uint64_t page_size)
{
    return page_size ? (uint8_t)__builtin_ctzll(page_size) : 0;
}

static inline enum cpu_mode mode_of(uint16_t misc)
{
    static const uint8_t modes[MISC_MODE + 1] = {
        [MISC_KERNEL] = MODE_KERNEL, [MISC_USER] = MODE_USER, [MISC_GUEST_KERNEL] = MODE_GUEST, MODE_GUEST};
    return modes[misc & MISC_MODE];
}

__attribute__((noinline)) static uint32_t add_source(struct recording *recording, struct source_key key)
{
    struct source_meaning meaning = word_meaning(recording, &key);
    if (key.detail) {
        unsigned model;
        struct ibs_quirks quirks = {machine_is_zen3(&recording->machine),
                                    machine_is_amd(&recording->machine, 0x19, &model) && model <= 0xf};
        meaning.width = (uint8_t)ibs_complete(&meaning.src, key.detail, quirks);
        meaning.writes |= meaning.src.lock & MEM_LOCK_LOCKED;
    }
    return sources_add(&recording->sources, &key, &meaning);
}

/* Adds what the kernel left out, and returns the bits that tell the source. */
static uint64_t read_ibs(struct cursor raw, struct measurement *m)
{
    struct ibs_registers registers;
    if (!ibs_parse(raw.at, raw.left, &registers))
        return 0;
    struct ibs_measurement ibs = ibs_measure(&registers);
    m->addr = m->addr ?: ibs.addr;
    m->phys_addr = m->phys_addr ?: ibs.phys_addr;
    m->latency = m->latency ?: ibs.miss_latency;
    m->latency2 = m->latency2 ?: ibs.tag_to_retire;
    return ibs_source_bits(&registers);
}

__attribute__((always_inline)) static inline uint32_t source_of(struct recording *recording,
                                                                const struct perf_sample *in, uint64_t detail,
                                                                bool has_address, bool usual)
{
    const struct perf_attr *attr = in->attr;
    bool may_access =
        usual || !(attr->no_accesses || (attr->injected && injected_is_branch_or_instruction(attr)));
    uint8_t flags = (in->type & SAMPLE_DATA_SRC ? SOURCE_DATA_SRC : 0) | has_address * SOURCE_ADDRESS;
    struct source_key key = {.word = may_access ? in->data_src : 0,
                             .detail = detail,
                             .event = attr->event,
                             .flags = may_access ? flags : 0};
    return sources_find(&recording->sources, &key) ?: add_source(recording, key);
}

/* A chain whose user half is deferred ends with a marker and a cookie. */
static void read_chain(struct recording *recording, struct cursor entries, struct sample *out)
{
    struct cursor end = cursor_after(entries, (uint64_t)entries.left - 16);
    if (cursor_u64(&end) == CHAIN_USER_DEFERRED) {
        out->chain_cookie = cursor_u64(&end);
        entries.left -= 16;
    }
    out->chain = chains_intern(&recording->chains, entries);
}

/* Page faults and SPE records are exact without the flag, but a fault may be that of fetching the
 * instruction. */
static inline bool ip_is_exact(const struct perf_sample *in, uint16_t misc)
{
    enum { PAGE_FAULTS = 2, MINOR_FAULTS = 5, MAJOR_FAULTS = 6, LONGEST_INSTRUCTION = 15 };
    const struct perf_attr *attr = in->attr;
    if (attr->type == TYPE_SOFTWARE &&
        (attr->config == PAGE_FAULTS || attr->config == MINOR_FAULTS || attr->config == MAJOR_FAULTS))
        return in->addr - in->ip >= LONGEST_INSTRUCTION;
    return misc & MISC_EXACT_IP || attr->injected;
}

static inline bool is_timed(const struct perf_sample *in)
{
    return in->type & SAMPLE_TIME && in->time != UINT64_MAX;
}

/* In a perf sample an address or weight of zero means that none was recorded. If the event is known to be
 * `usual`, the compiler leaves out what only others need. */
__attribute__((always_inline)) static inline void fill(struct recording *recording, struct sample *out,
                                                       const struct perf_sample *in,
                                                       const struct perf_variable_fields *variable,
                                                       uint16_t misc, bool usual)
{
    const struct perf_attr *attr = in->attr;
    uint64_t type = in->type;
    bool split = type & SAMPLE_WEIGHT_STRUCT;
    struct measurement *m = &out->m;
    m->time = is_timed(in) ? in->time : 0;
    m->ticks = 0;
    m->addr = !usual && attr->no_accesses ? 0 : in->addr;
    m->phys_addr = in->phys_addr;
    m->period = type & SAMPLE_PERIOD || attr->frequency ? in->period : attr->period;
    m->latency = split ? (uint32_t)in->weight : in->weight;
    m->latency2 = split ? (uint16_t)(in->weight >> 32) : 0;
    m->latency3 = split ? (uint16_t)(in->weight >> 48) : 0;
    m->cpu = in->cpu;
    m->data_page_shift = page_shift(in->data_page_size);
    m->code_page_shift = page_shift(in->code_page_size);
    uint64_t detail = G_UNLIKELY(attr->ibs) && type & SAMPLE_RAW ? read_ibs(variable->raw, m) : 0;
    m->has = is_timed(in) * HAS_TIME | !!(type & SAMPLE_IP) * HAS_IP | !!m->addr * HAS_ADDR |
             !!m->phys_addr * HAS_PHYS_ADDR |
             (m->period != (attr->frequency ? 0 : attr->period)) * HAS_OWN_PERIOD |
             !!m->latency * HAS_LATENCY | !!m->latency2 * HAS_LATENCY2 | !!m->latency3 * HAS_LATENCY3 |
             (usual ? !!(misc & MISC_EXACT_IP) : ip_is_exact(in, misc)) * HAS_EXACT_IP;
    m->source = source_of(recording, in, detail, m->addr, usual);
    sample_set_origin(out, in->ip, in->pid, in->tid, mode_of(misc));
    if (G_UNLIKELY(in->cgroup))
        out->cgroup = recording_add_cgroup(recording, in->cgroup);
    if (type & SAMPLE_CALLCHAIN && variable->chain.left)
        read_chain(recording, variable->chain, out);
    if (G_UNLIKELY(type & SAMPLE_STACK_USER) && variable->dump.registers.left && !out->chain_cookie)
        emit_stack_dump(recording, &variable->dump, out);
}

__attribute__((noinline)) static void read_counts(struct perf_reader *reader, struct perf_sample in,
                                                  const struct perf_variable_fields *variable)
{
    if (variable->read.left)
        perf_read_group(&reader->counts, &reader->file, &in, variable->read);
    if (in.attr->counter_sets)
        perf_read_counter_sets(&reader->counts, reader->recording, &in, variable->raw);
}

static enum perf_parse read_sample(struct perf_reader *reader, const struct perf_record *record)
{
    struct perf_sample in;
    struct perf_variable_fields variable = {0};
    enum perf_parse result = perf_sample_parse(&reader->file, record->body, &in, &variable);
    if (G_UNLIKELY(result != PERF_PARSED))
        return result;
    if (in.attr->sample_type & VARIABLE_FIELDS)
        read_counts(reader, in, &variable);
    struct sample copy;
    struct sample *out =
        in.attr->injected ? &copy : room_for_sample(reader->recording, is_timed(&in) ? in.time : 0);
    fill(reader->recording, out, &in, &variable, record->misc, false);
    if (G_UNLIKELY(in.attr->injected))
        injected_add(&reader->injected, reader->recording, in.attr, out, spe_merge_has_data(reader->spe));
    return PERF_PARSED;
}

bool perf_read_sample(struct perf_reader *reader, struct perf_record *record, GError **err)
{
    if (G_UNLIKELY(reader->file.events_stale)) {
        perf_events_update(&reader->file);
        if (!recording_check(reader->recording, err))
            return false;
    }
    enum perf_parse result = read_sample(reader, record);
    record->body.overrun = result == PERF_TOO_SHORT;
    return result != PERF_UNKNOWN_EVENT ||
           recording_damaged(reader->recording, err, "unknown_event_samples", record->offset,
                             "a sample has an id that belongs to no event");
}

size_t perf_read_usual_samples(struct perf_reader *reader, const uint8_t *bytes, size_t size)
{
    const bool big_endian = G_BYTE_ORDER == G_BIG_ENDIAN;
    const struct perf_file *file = &reader->file;
    if (file->big_endian != big_endian || file->events_stale || reader->pauses.open_throttles)
        return 0;
    size_t taken = 0;
    while (size - taken >= RECORD_HEADER_SIZE) {
        struct cursor header = stretch_at(bytes + taken, big_endian);
        uint32_t type = cursor_u32(&header);
        uint16_t misc = cursor_u16(&header), record_size = cursor_u16(&header);
        if (type != RECORD_SAMPLE || record_size < RECORD_HEADER_SIZE || record_size > size - taken)
            break;
        struct cursor body = {header.at, record_size - RECORD_HEADER_SIZE, big_endian, false};
        struct perf_sample in = {.attr = attr_of_sample(file, body)};
        if (!in.attr || !in.attr->usual)
            break;
        in.type = (in.attr->sample_type | USUAL_FIELDS) & ~(uint64_t)UNUSUAL_FIELDS; /* as it is */
        struct perf_variable_fields none = {0};
        if (!perf_take_fields(body, &in, &none))
            break;
        fill(reader->recording, room_for_sample(reader->recording, is_timed(&in) ? in.time : 0), &in, &none,
             misc, true);
        taken += record_size;
    }
    return taken;
}
