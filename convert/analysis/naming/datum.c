#include "convert/analysis/naming/datum.h"

uint32_t array_around(const struct trace *trace, uint32_t member)
{
    for (; member; member = parent_of_member(trace, member)) {
        const char *path = trace_member(trace, member)->path;
        if (path && g_str_has_suffix(path, "[]"))
            break;
    }
    return member;
}

unsigned arrays_around(const struct trace *trace, uint32_t member, uint32_t arrays[NESTED_ARRAYS])
{
    unsigned count = 0;
    for (; (member = array_around(trace, member)); member = parent_of_member(trace, member)) {
        count = MIN(count + 1, NESTED_ARRAYS);
        memmove(arrays + 1, arrays, (count - 1) * sizeof *arrays);
        arrays[0] = member;
    }
    return count;
}

enum whole whole_at(const struct trace *trace, uint32_t position)
{
    const struct type_position *at = trace_position(trace, position);
    const struct data_type *type = trace_type(trace, at->type);
    const char *name = at->member         ? trace_member(trace, at->member)->declared_type
                       : type->is_library ? type->name
                                          : NULL;
    bool has_members = at->member && at->member < trace->members.count &&
                       trace_member(trace, at->member + 1)->parent == at->member;
    if (!name || has_members || array_around(trace, at->member))
        return WHOLE_UNKNOWN;
    if (strstr(name, "pair<") || strstr(name, "tuple<") || strstr(name, "array<") || strstr(name, "<(") ||
        name[0] == '(' || strchr(name, '['))
        return WHOLE_OF_PARTS;
    return !at->member || strpbrk(name, ":<") ? WHOLE_OPAQUE : WHOLE_UNKNOWN;
}

uint64_t element_size(const struct trace *trace, uint32_t array)
{
    uint64_t start = trace_member(trace, array)->offset, end = start;
    for (uint32_t id = array + 1; id <= trace->members.count && trace_member(trace, id)->parent >= array;
         id++) {
        const struct type_member *member = trace_member(trace, id);
        end = MAX(end, member->offset + member->size);
    }
    return end - start;
}

static int compare_types(const void *left, const void *right)
{
    const struct type_member *a = left, *b = right;
    return COMPARE(a->type, b->type);
}

uint32_t first_member_of(const struct trace *trace, uint32_t type)
{
    return table_count_before(&trace->members, &(struct type_member){.type = type}, compare_types) + 1;
}
