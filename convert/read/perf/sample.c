#include "convert/read/perf/sample.h"

enum {
    BRANCH_ENTRY_SIZE = 24,
    REGS_64_BIT = 2,
    REGS_HAVE_SIMD = 4,
    TRAILER_FIELDS = SAMPLE_TID | SAMPLE_TIME | SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU | SAMPLE_IDENTIFIER,
};

static struct cursor take_counter_values(struct cursor *c, uint64_t format)
{
    struct cursor start = *c;
    uint64_t count = format & READ_GROUP ? cursor_u64(c) : 1;
    cursor_bytes(c, words(format & (READ_ENABLED | READ_RUNNING)));
    cursor_array(c, count, 8 + words(format & (READ_ID | READ_LOST)));
    return cursor_take(&start, start.left - c->left);
}

static void skip_branch_stack(struct cursor *c, const struct perf_attr *attr)
{
    uint64_t count = cursor_u64(c);
    u64_if(c, attr->branch_sample_type & BRANCH_HW_INDEX);
    cursor_array(c, count, BRANCH_ENTRY_SIZE + (attr->branch_counters ? 8 : 0));
}

static void skip_vector_registers(struct cursor *c)
{
    uint64_t vectors = cursor_u64(c), vector_words = cursor_u64(c);
    uint64_t predicates = cursor_u64(c), predicate_words = cursor_u64(c);
    cursor_array(c, vectors * vector_words, 8);
    cursor_array(c, predicates * predicate_words, 8);
}

struct stack_dump perf_take_registers(struct cursor *c, uint64_t mask)
{
    uint64_t abi = cursor_u64(c);
    struct stack_dump dump = {.register_mask = mask,
                              .registers = cursor_take(c, abi ? words(mask) : 0),
                              .is_64_bit = abi & REGS_64_BIT};
    if (abi & REGS_HAVE_SIMD)
        skip_vector_registers(c);
    return dump;
}

/* The room for the stack is followed by how much of it is filled. A count beyond the room is not believed. */
static void take_stack(struct cursor *c, struct stack_dump *dump)
{
    struct cursor room = cursor_take(c, cursor_u64(c));
    uint64_t filled = u64_if(c, room.left);
    dump->is_full = filled == room.left;
    dump->stack = cursor_take(&room, filled);
}

void perf_take_variable_fields(struct cursor *c, const struct perf_attr *attr,
                               struct perf_variable_fields *fields)
{
    uint64_t type = attr->sample_type;
    *fields = (struct perf_variable_fields){0};
    if (type & SAMPLE_READ)
        fields->read = take_counter_values(c, attr->read_format);
    if (type & SAMPLE_CALLCHAIN)
        fields->chain = cursor_array(c, cursor_u64(c), 8);
    if (type & SAMPLE_RAW)
        fields->raw = cursor_take(c, cursor_u32(c));
    if (type & SAMPLE_BRANCH_STACK)
        skip_branch_stack(c, attr);
    if (type & SAMPLE_REGS_USER)
        fields->dump = perf_take_registers(c, attr->regs_user);
    if (type & SAMPLE_STACK_USER)
        take_stack(c, &fields->dump);
}

static const struct perf_attr *attr_of_trailer(const struct perf_file *file, struct cursor body)
{
    const struct perf_attr *first = perf_attr_by_id(file, 0);
    if (!first || !first->sample_id_all)
        return NULL;
    uint64_t type = first->sample_type;
    size_t from_end = type & SAMPLE_IDENTIFIER ? 8 : 8 + words(type & (SAMPLE_CPU | SAMPLE_STREAM_ID));
    cursor_bytes(&body, (uint64_t)body.left - from_end);
    return perf_attr_by_id(file, u64_if(&body, type & (SAMPLE_IDENTIFIER | SAMPLE_ID))) ?: first;
}

struct perf_trailer perf_trailer_take(const struct perf_file *file, struct cursor *body)
{
    const struct perf_attr *attr = attr_of_trailer(file, *body);
    uint64_t type = attr ? attr->sample_type : 0;
    struct cursor c = *body;
    *body = cursor_take(&c, (uint64_t)c.left - words(type & TRAILER_FIELDS));

    struct perf_trailer trailer = {.has_time_field = type & SAMPLE_TIME};
    trailer.pid = id_if(&c, type & SAMPLE_TID);
    trailer.tid = id_if(&c, type & SAMPLE_TID);
    trailer.time = u64_if(&c, type & SAMPLE_TIME);
    cursor_bytes(&c, words(type & (SAMPLE_ID | SAMPLE_STREAM_ID)));
    trailer.cpu = id_if(&c, type & SAMPLE_CPU);
    if (trailer.time > LATEST_TIME)
        trailer.time = 0;
    return trailer;
}
