#include "convert/read/perf/events.h"

#include "convert/model/hitm_events.h"
#include "convert/read/perf/event_names.h"

enum {
    FLAG_INHERIT = 1,
    FLAG_FREQUENCY = 10,
    FLAG_SAMPLE_ID_ALL = 18,
    FLAG_USE_CLOCKID = 25,
    ID_LIMIT = 1 << 22
};

enum { UPDATE_LIMIT = 100 }; /* each goes through all events; perf describes them once, at the start */

/* Raw event numbers of Intel's load sampling. */
enum { INTEL_CORE_LOADS = 0x1cd, INTEL_ATOM_LOADS = 0x5d0, INTEL_LOADS_AUX = 0x8203 };

enum { IBM_COUNTER_SETS = 0xbc000 };

enum { SPE_PERIOD_STEP = 256 };

/* perf inject numbers the events that it makes from this far above the AUX event's first id. */
#define INJECTED_ID_OFFSET UINT64_C(1000000000)

/* Fields beyond the attr's end read as zero. */
static uint64_t field(struct cursor attr, size_t offset)
{
    cursor_bytes(&attr, offset);
    return cursor_u64(&attr);
}

/* The flags are C bit-fields, which big-endian compilers allot from the top. */
static bool flag(struct cursor attr, unsigned number)
{
    return field(attr, 40) >> (attr.big_endian ? 63 - number : number) & 1;
}

static struct perf_attr parse_attr(struct cursor c)
{
    struct cursor head = c;
    uint64_t fields = field(c, 24);
    return (struct perf_attr){
        .type = cursor_u32(&head),
        .config = field(c, 8),
        .period = field(c, 16),
        .sample_type = fields,
        .head_size = (uint8_t)words(fields & HEAD_FIELDS),
        .middle_size =
            (uint8_t)(words(fields & MIDDLE_FIELDS & ~WEIGHT_FIELDS) + (fields & WEIGHT_FIELDS ? 8 : 0)),
        .tail_size = (uint8_t)words(fields & TAIL_FIELDS),
        .read_format = field(c, 32),
        .inherit = flag(c, FLAG_INHERIT),
        .frequency = flag(c, FLAG_FREQUENCY),
        .sample_id_all = flag(c, FLAG_SAMPLE_ID_ALL),
        .own_clock = flag(c, FLAG_USE_CLOCKID),
        .config1 = field(c, 56),
        .config2 = field(c, 64),
        .branch_sample_type = field(c, 72),
        .regs_user = field(c, 80),
        .regs_intr = field(c, 96),
    };
}

bool perf_events_add(struct perf_file *file, struct cursor bytes, struct cursor ids, uint64_t offset,
                     GError **err)
{
    if (file->attrs.count == EVENT_LIMIT)
        return fail_at(err, offset, "there are more events than the limit of %d", EVENT_LIMIT);
    if (file->ids.count + ids.left / 8 > ID_LIMIT)
        return fail_at(err, offset, "there are more event ids than the limit of %d", ID_LIMIT);
    if (file->attrs.count != file->recording->events.count)
        return fail_at(err, offset, "an event is described after samples with counter sets");
    struct perf_attr *attr = table_append(&file->attrs);
    *attr = parse_attr(bytes);
    table_append(&file->recording->events);
    attr->event = (uint16_t)file->attrs.count;
    attr->first_id = field(ids, 0);
    while (ids.left >= 8) {
        uint64_t id = cursor_u64(&ids);
        TABLE_PUT(&file->ids, sizeof id, (struct perf_id){id, attr->event});
    }
    file->events_stale = true;
    return true;
}

static const char *pmu_of(const struct perf_file *file, const struct perf_attr *attr)
{
    bool generic = attr->type == TYPE_HARDWARE || attr->type == TYPE_HW_CACHE;
    uint64_t type = generic && attr->config >> 32 ? attr->config >> 32 : attr->type; /* hybrid CPUs */
    const struct perf_pmu *pmu = table_lookup(&file->pmus, &type, sizeof type);
    return pmu ? pmu->name : NULL;
}

static bool is_on(const struct event *event, const char *pmu)
{
    return g_str_has_prefix(event->pmu ?: event->name, pmu);
}

static bool is_intel_event(const struct perf_file *file, const struct perf_attr *attr, uint16_t number)
{
    const char *cpuid = file->recording->machine.cpuid;
    return (attr->type == TYPE_RAW || attr->type > TYPE_BREAKPOINT) && (uint16_t)attr->config == number &&
           (!cpuid || g_str_has_prefix(cpuid, "GenuineIntel"));
}

static uint64_t latency_threshold(const struct perf_attr *attr, const struct event *event, bool intel_loads)
{
    if (attr->spe)
        return attr->config2 & 0xfff;
    if (attr->config1 && (attr->ibs || intel_loads))
        return attr->config1 & (attr->ibs ? 0xfff : 0xffff);
    const char *term = strstr(event->name, "ldlat=");
    return term ? g_ascii_strtoull(term + strlen("ldlat="), NULL, 0) : 0;
}

/* The period that the hardware used, or 0. The SPE driver does not take the one asked for as it is. */
static uint64_t fixed_period(const struct perf_attr *attr)
{
    if (attr->frequency || !attr->period)
        return 0;
    return attr->spe ? MAX(attr->period - attr->period % SPE_PERIOD_STEP, SPE_PERIOD_STEP) : attr->period;
}

static void update_event(struct perf_file *file, struct perf_attr *attr)
{
    struct event *event = recording_event(file->recording, attr->event);
    event->pmu = pmu_of(file, attr);
    g_autofree char *generic = attr->name ? NULL : perf_event_name(attr->type, attr->config, event->pmu);
    event->name = attr->name ?: recording_intern(file->recording, generic);
    event->unit = attr->unit;
    event->has_attr = true;
    event->type = attr->type;
    event->config = attr->config;
    attr->spe = is_on(event, "arm_spe");
    event->period = fixed_period(attr);
    event->frequency = attr->frequency ? attr->period : 0;

    attr->ibs = is_on(event, "ibs_op");
    attr->counter_sets =
        attr->sample_type & SAMPLE_RAW && attr->config == IBM_COUNTER_SETS && attr->type >= TYPE_RAW;
    attr->no_accesses = is_intel_event(file, attr, INTEL_LOADS_AUX);
    attr->branch_counters = attr->branch_sample_type & BRANCH_COUNTERS;
    bool intel_loads =
        is_intel_event(file, attr, INTEL_CORE_LOADS) || is_intel_event(file, attr, INTEL_ATOM_LOADS);
    event->latency_threshold = latency_threshold(attr, event, intel_loads);
    bool model_loads = event_is_modelled(event) && strstr(event->name, "/mem-loads");
    event->sees_contention =
        attr->sample_type & SAMPLE_ADDR &&
        (((attr->ibs || intel_loads || model_loads) && attr->sample_type & SAMPLE_DATA_SRC) ||
         hitm_event_of(&file->recording->machine, event).level);
}

/* If one member of a group asks for branch counters, all its members' samples have them. */
static void spread_branch_counters(struct perf_file *file, const struct perf_group *group)
{
    if (group->first >= file->attrs.count || group->count > file->attrs.count - group->first)
        return;
    struct perf_attr *members = table_at(&file->attrs, group->first + 1);
    bool any = false;
    for (uint32_t i = 0; i < group->count; i++)
        any |= members[i].branch_counters;
    for (uint32_t i = 0; i < group->count; i++)
        members[i].branch_counters = any;
}

static void mark_injected(struct perf_file *file)
{
    uint64_t first = 0;
    TABLE_FOREACH (const struct perf_attr, attr, &file->attrs)
        if (!first && attr->spe)
            first = attr->first_id + INJECTED_ID_OFFSET;
    bool arm = g_strcmp0(file->recording->machine.arch, "aarch64") == 0;
    TABLE_FOREACH (struct perf_attr, attr, &file->attrs) {
        bool numbered =
            first ? attr->first_id - first < 64 /* else --strip has removed the SPE event */
                  : arm && attr->first_id >= INJECTED_ID_OFFSET && attr->sample_type & SAMPLE_DATA_SRC;
        attr->injected = attr->type == TYPE_HARDWARE && numbered;
    }
}

const char *perf_intern_name(struct perf_file *file, const char *text)
{
    return *text && recording_allows(file->recording, strlen(text), NAME_LIMIT, "bytes in a name")
               ? recording_intern(file->recording, text)
               : NULL;
}

void perf_events_update(struct perf_file *file)
{
    if (!file->events_stale)
        return;
    file->events_stale = false;
    recording_allows(file->recording, ++file->event_updates, UPDATE_LIMIT,
                     "changes to the events between samples");
    TABLE_FOREACH (struct perf_attr, attr, &file->attrs)
        update_event(file, attr);
    TABLE_FOREACH (const struct perf_group, group, &file->groups)
        spread_branch_counters(file, group);
    mark_injected(file);
    TABLE_FOREACH (struct perf_attr, attr, &file->attrs)
        attr->usual = (attr->sample_type & (USUAL_FIELDS | UNUSUAL_FIELDS)) == USUAL_FIELDS &&
                      attr->type != TYPE_SOFTWARE && !attr->no_accesses && !attr->injected;
    file->modelled = recording_is_modelled(file->recording);
}
