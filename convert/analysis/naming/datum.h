/* What a piece of data is called, whichever object and array element it lies in. */
#pragma once

#include "convert/model/trace.h"

/* A hash key. All zero for data without a name. */
struct datum {
    const char *member; /* the path from the type, or NULL */
    uint32_t variable, type;
};

static inline struct datum datum_at(const struct trace *trace, uint32_t data_site, uint32_t position)
{
    const struct type_position *in_type = position ? trace_position(trace, position) : NULL;
    return (struct datum){in_type ? in_type->path : NULL,
                          trace_object(trace, trace_data_site(trace, data_site)->object)->variable,
                          in_type ? in_type->type : 0};
}

static inline bool datum_has_name(struct datum datum)
{
    return datum.variable || datum.type;
}

/* Whether it is a member of a type that the user can change. A number or a library's type has no members. */
static inline bool datum_is_in_users_type(struct datum datum)
{
    return datum.member;
}

/* The variable's name, else the type's, else NULL. */
static inline const char *name_of_datum_holder(const struct trace *trace, struct datum datum)
{
    if (datum.variable)
        return trace_variable(trace, datum.variable)->name;
    return datum.type ? trace_type(trace, datum.type)->name : NULL;
}

/* The member that holds this one, or 0. */
static inline uint32_t parent_of_member(const struct trace *trace, uint32_t member)
{
    uint32_t parent = trace_member(trace, member)->parent;
    return parent < member ? parent : 0; /* a damaged database could hold a circle */
}

/* What the innermost member at a position, or its type if that has none, is made of. */
enum whole {
    WHOLE_UNKNOWN,
    WHOLE_OPAQUE,   /* a library's type, whose layout is not the user's to change */
    WHOLE_OF_PARTS, /* a library's pair, tuple or array */
};

enum whole whole_at(const struct trace *trace, uint32_t position);

/* Bytes from the start of that member or type. */
static inline uint64_t offset_in_member(const struct trace *trace, uint32_t position)
{
    const struct type_position *at = trace_position(trace, position);
    return at->offset - (at->member ? trace_member(trace, at->member)->offset : 0);
}

/* The innermost array among a member and those that hold it, or 0. */
uint32_t array_around(const struct trace *trace, uint32_t member);

enum { NESTED_ARRAYS = 4 };

/* The outermost few of those arrays, from the outside in. Returns how many. */
unsigned arrays_around(const struct trace *trace, uint32_t member, uint32_t arrays[NESTED_ARRAYS]);

/* The bytes in an element of such an array, or 0 if the elements have no members to tell by. */
uint64_t element_size(const struct trace *trace, uint32_t array);

/* The id of a type's first member or hole. The others follow it. */
uint32_t first_member_of(const struct trace *trace, uint32_t type);
