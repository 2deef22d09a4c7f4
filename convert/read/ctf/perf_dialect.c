/* What perf data convert --to-ctf writes: an event class for each perf event and, with --all, for records
 * of tasks and maps. The latter lack a length and an offset, so they cannot name any code. */
#include "convert/model/word_meaning.h"
#include "convert/read/ctf/dialect.h"
#include "convert/read/ctf/values.h"

enum member { IP, PID, TID, PERIOD, WEIGHT, DATA_SRC, CALLCHAIN, MEMBERS };
static const char *const member_names[MEMBERS] = {
    "perf_ip", "perf_pid", "perf_tid", "perf_period", "perf_weight", "perf_data_src", "perf_callchain"};

struct class
{
    uint64_t address; /* key */
    enum { CLASS_IGNORED, CLASS_SAMPLE, CLASS_COMM, CLASS_FORK } kind;
    uint16_t event;
    bool no_accesses;
    uint64_t positions[MEMBERS]; /* in the payload, from 1; or 0 */
};

struct perf_ctf {
    struct recording *recording;
    struct table classes, chain;
};

static void find_members(struct class *class, const bt_field_class *payload)
{
    for (uint64_t i = 0; payload && i < bt_field_class_structure_get_member_count(payload); i++) {
        const char *name = bt_field_class_structure_member_get_name(
            bt_field_class_structure_borrow_member_by_index_const(payload, i));
        for (int member = 0; member < MEMBERS; member++)
            if (g_str_equal(name, member_names[member]))
                class->positions[member] = i + 1;
    }
}

static bool add_class(struct perf_ctf *reader, const bt_event_class *described, GError **err)
{
    uint64_t key = (uintptr_t)described;
    struct class *class = table_entry(&reader->classes, &key, sizeof key);
    const char *name = bt_event_class_get_name(described) ?: "";
    if (g_str_has_prefix(name, "perf_") && !strchr(name, ':')) {
        class->kind = g_str_equal(name, "perf_comm")   ? CLASS_COMM
                      : g_str_equal(name, "perf_fork") ? CLASS_FORK
                                                       : CLASS_IGNORED;
        return true;
    }
    if (!ctf_add_event(reader->recording, name, err))
        return false;
    class->kind = CLASS_SAMPLE;
    class->event = (uint16_t)reader->recording->events.count;
    class->no_accesses = strstr(name, "mem-loads-aux");
    find_members(class, bt_event_class_borrow_payload_field_class_const(described));
    return true;
}

static bool begin(void **state, struct recording *recording, const bt_stream *stream, GError **err)
{
    struct perf_ctf *reader = *state = g_new(struct perf_ctf, 1);
    *reader = (struct perf_ctf){recording, TABLE_OF(struct class), TABLE_OF(uint64_t)};
    const bt_trace *recorded = bt_stream_borrow_trace_const(stream);
    recording->machine.host = recording_intern(recording, ctf_env_text(recorded, "host"));
    recording->machine.arch = recording_intern(recording, ctf_env_text(recorded, "machine"));
    recording->machine.kernel = recording_intern(recording, ctf_env_text(recorded, "release"));
    recording->machine.perf_version = recording_intern(recording, ctf_env_text(recorded, "version"));
    recording->unobservable =
        "perf data convert --to-ctf leaves out data addresses; convert the perf.data itself";

    const bt_stream_class *classes = bt_stream_borrow_class_const(stream);
    for (uint64_t i = 0; i < bt_stream_class_get_event_class_count(classes); i++)
        if (!add_class(reader, bt_stream_class_borrow_event_class_by_index_const(classes, i), err))
            return false;
    return true;
}

static uint32_t chain_of(struct perf_ctf *reader, const bt_field *entries)
{
    struct table *chain = &reader->chain;
    table_clear(chain);
    for (uint64_t i = 0, length = ctf_length(entries); i < length; i++)
        TABLE_ADD(chain, (uint64_t){GUINT64_TO_LE(
                             ctf_number(bt_field_array_borrow_element_field_by_index_const(entries, i)))});
    struct cursor bytes = {.at = chain->entries, .left = chain->count * sizeof(uint64_t)};
    return chain->count ? chains_intern(&reader->recording->chains, bytes) : 0;
}

static uint32_t source_of(struct recording *recording, const struct class *class, const bt_field *data_src)
{
    struct source_key key = {.event = class->event};
    if (data_src && !class->no_accesses) {
        key.word = ctf_number(data_src);
        key.flags = SOURCE_DATA_SRC;
    }
    uint32_t id = sources_find(&recording->sources, &key);
    if (id)
        return id;
    struct source_meaning meaning = word_meaning(recording, &key);
    return sources_add(&recording->sources, &key, &meaning);
}

static void add_sample(struct perf_ctf *reader, const struct class *class, const bt_event *event,
                       uint64_t time)
{
    const bt_field *payload = bt_event_borrow_payload_field_const(event), *in[MEMBERS] = {0};
    for (int i = 0; i < MEMBERS; i++)
        if (class->positions[i])
            in[i] = bt_field_structure_borrow_member_field_by_index_const(payload, class->positions[i] - 1);
    struct sample sample = {
        .m = {.time = time,
              .period = ctf_number(in[PERIOD]),
              .latency = ctf_number(in[WEIGHT]),
              .source = source_of(reader->recording, class, in[DATA_SRC]),
              .cpu = ctf_cpu(event)},
        .ip = ctf_number(in[IP]),
        .pid = in[PID] ? (int32_t)ctf_number(in[PID]) : NO_ID,
        .tid = in[TID] ? (int32_t)ctf_number(in[TID]) : NO_ID,
        .chain = chain_of(reader, in[CALLCHAIN]),
    };
    sample.m.has = !!time * HAS_TIME | !!in[IP] * HAS_IP | !!sample.m.period * HAS_OWN_PERIOD |
                   !!sample.m.latency * HAS_LATENCY;
    *room_for_sample(reader->recording, 0) = sample;
}

static int32_t id_in(const bt_field *payload, const char *name)
{
    return (int32_t)ctf_number(ctf_member(payload, name));
}

static bool take(void *state, const bt_event *event, uint64_t clock, GError **err)
{
    struct perf_ctf *reader = state;
    struct recording *recording = reader->recording;
    uint64_t key = (uintptr_t)bt_event_borrow_class_const(event);
    uint32_t id = table_find(&reader->classes, &key, sizeof key);
    if (!id)
        return fail(err, "the CTF metadata has several kinds of stream, which perf never writes");
    const struct class *class = table_at(&reader->classes, id);
    const bt_field *payload = bt_event_borrow_payload_field_const(event);
    if (class->kind == CLASS_SAMPLE)
        add_sample(reader, class, event, clock);
    else if (class->kind == CLASS_COMM)
        emit_change(recording, &(struct task_change){.kind = CHANGE_NAME,
                                                     .pid = id_in(payload, "pid"),
                                                     .tid = id_in(payload, "tid"),
                                                     .comm = recording_intern(
                                                         recording, ctf_text(ctf_member(payload, "comm")))});
    else if (class->kind == CLASS_FORK)
        emit_change(recording, &(struct task_change){.kind = CHANGE_FORK,
                                                     .pid = id_in(payload, "pid"),
                                                     .tid = id_in(payload, "tid"),
                                                     .parent_pid = id_in(payload, "ppid"),
                                                     .parent_tid = id_in(payload, "ptid")});
    return true;
}

static void free_reader(void *state)
{
    struct perf_ctf *reader = state;
    table_free(&reader->classes);
    table_free(&reader->chain);
    g_free(reader);
}

const struct ctf_dialect ctf_perf = {.tracer = "perf", .begin = begin, .event = take, .free = free_reader};
