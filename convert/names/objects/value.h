/* What is known of the value in a register or a stack slot, and the rules for combining such knowledge. */
#pragma once

#include "convert/names/objects/catalog.h"

enum value_kind {
    VALUE_UNKNOWN,
    VALUE_POINTER,  /* `offset` bytes from the start of a `shape` */
    VALUE_CONSTANT, /* `offset` itself, which may be the address of static data */
    VALUE_FRAME,    /* `offset` bytes from the canonical frame address */
    VALUE_ARGUMENT, /* `offset` bytes from what the function was given as that `argument` */
};

struct value {
    const struct shape *shape;
    int64_t offset;
    uint8_t kind, argument;
    bool indexed; /* and an unknown number of elements further */
    bool guessed; /* it was loaded from a union, so it may point at a larger type, or at anything */
    uint32_t
        origin; /* of a guess: 1 + the index of the instruction that loaded it, or 0 if there are several */
};

#define UNKNOWN_VALUE ((struct value){0})

/* Unknown if the shape is NULL. */
struct value value_pointer(const struct shape *shape, int64_t offset);

static inline struct value value_moved(struct value value, int64_t distance, bool indexed)
{
    if (value.kind == VALUE_UNKNOWN)
        return value;
    value.offset = (int64_t)((uint64_t)value.offset + (uint64_t)distance);
    value.indexed |= indexed;
    return value;
}

static inline bool value_equal(struct value a, struct value b)
{
    return a.kind == b.kind && a.shape == b.shape && a.offset == b.offset && a.argument == b.argument &&
           a.indexed == b.indexed && a.guessed == b.guessed && a.origin == b.origin;
}

/* Whether it is a constant that cannot be an address. */
bool value_is_small(struct value value);

/* What holds whichever of two paths was taken. */
struct value value_meet(struct value a, struct value b);

/* The more telling of two descriptions of one value. `newer` wins a tie. */
struct value value_better(struct value older, struct value newer);

/* The object and the place in it that a pointer certainly leads to, if any. */
struct view value_view(struct value pointer);

/* What 8 bytes at that place hold. */
struct value value_loaded(struct catalog *catalog, struct view place);

/* The view, if an access of `width` bytes there looks like one of a record's field. */
struct view view_checked(struct view view, unsigned width, bool writes);
