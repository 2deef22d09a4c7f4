#include "convert/names/objects/value.h"

/* Compilers fold the constant of a[i - 1] into the displacement, which then points this far before `a`. */
enum { MOST_FOLDED = 64 };

struct value value_pointer(const struct shape *shape, int64_t offset)
{
    bool indexed = false;
    while (shape && !shape->size && shape->kind == SHAPE_ARRAY) {
        shape = shape->element;
        indexed = true;
    }
    return shape ? (struct value){shape, offset, VALUE_POINTER, .indexed = indexed} : UNKNOWN_VALUE;
}

static uint64_t wrapped(struct value pointer)
{
    int64_t size = (int64_t)pointer.shape->size, rest = pointer.offset % size;
    return (uint64_t)(rest < 0 ? rest + size : rest);
}

static bool note_element(const struct part *part, void *state)
{
    if (part->is_element)
        *(struct view *)state = part->view;
    return false;
}

static bool is_array(const struct part *part, void *unused)
{
    (void)unused;
    return part->view.shape->kind == SHAPE_ARRAY;
}

static bool array_follows(struct view view)
{
    const struct shape *shape = view.shape;
    for (uint32_t i = 0; i < shape->member_count; i++) {
        const struct shape_member *member = &shape->members[i];
        bool inside = view.offset - member->offset < member->size;
        if (inside ? array_follows((struct view){member->shape, view.offset - member->offset})
                   : member->offset - view.offset <= MOST_FOLDED && member->shape->kind == SHAPE_ARRAY)
            return true;
    }
    return false;
}

struct view value_view(struct value pointer)
{
    if (pointer.kind != VALUE_POINTER)
        return (struct view){0};
    struct view view = {pointer.shape, (uint64_t)pointer.offset};
    bool is_past = pointer.offset >= (int64_t)view.shape->size;
    if (pointer.guessed && (pointer.indexed || pointer.offset < 0))
        return (struct view){0};
    if (pointer.offset < 0 || (is_past && !shape_is_open_ended(view.shape))) {
        /* Without an index, what lies past the end may as well be the rest of a larger type. */
        if (is_past && !pointer.indexed)
            return (struct view){0};
        view.offset = wrapped(pointer);
    }
    if (!pointer.indexed)
        return view;
    /* Which element it is stays unknown, and so does the start of the object that has the array. */
    struct view element = {0};
    parts_find(view, note_element, &element);
    if (element.shape)
        return element;
    return array_follows(view) ? (struct view){0} : view;
}

static bool is_null(struct value value)
{
    return value.kind == VALUE_CONSTANT && !value.offset && !value.indexed;
}

bool value_is_small(struct value value)
{
    enum { LOWEST_ADDRESS = 4096 };
    return value.kind == VALUE_CONSTANT && value.offset > -LOWEST_ADDRESS && value.offset < LOWEST_ADDRESS;
}

static bool nests(struct value outer, struct value inner)
{
    if (outer.indexed || inner.indexed || outer.offset < 0 || inner.offset < 0)
        return false;
    return view_holds((struct view){outer.shape, (uint64_t)outer.offset},
                      (struct view){inner.shape, (uint64_t)inner.offset});
}

/* A loop that steps through an array brings the pointer back one element further each time. */
static struct value meet_in_one_shape(struct value a, struct value b)
{
    if (a.offset == b.offset)
        return value_moved(a, 0, b.indexed);
    if (wrapped(a) == wrapped(b) && !shape_is_open_ended(a.shape))
        return value_moved(a, 0, true);
    a.indexed = b.indexed = true;
    struct view first = value_view(a), second = value_view(b);
    if (!first.shape || first.shape == a.shape || first.shape != second.shape ||
        first.offset != second.offset)
        return UNKNOWN_VALUE;
    return value_moved(value_pointer(first.shape, (int64_t)first.offset), 0, true);
}

struct value value_meet(struct value a, struct value b)
{
    if (value_equal(a, b))
        return a;
    /* A loop's counter of bytes may start at the offset of a member, which then shows nowhere else. */
    if (value_is_small(a) && value_is_small(b))
        return value_moved(a, 0, true);
    if (a.kind != VALUE_POINTER || b.kind != VALUE_POINTER) {
        if (a.kind == VALUE_POINTER && is_null(b))
            return a;
        return b.kind == VALUE_POINTER && is_null(a) ? b : UNKNOWN_VALUE;
    }
    a.guessed = b.guessed = a.guessed || b.guessed;
    a.origin = b.origin = a.origin == b.origin ? a.origin : 0;
    if (a.shape == b.shape)
        return meet_in_one_shape(a, b);
    struct view in_a = value_view(a), in_b = value_view(b);
    if (!in_a.shape || !in_b.shape)
        return UNKNOWN_VALUE;
    if (view_holds(in_a, in_b))
        return value_moved(b, 0, a.indexed);
    return view_holds(in_b, in_a) ? value_moved(a, 0, b.indexed) : UNKNOWN_VALUE;
}

/* An offset does not choose among a union's members, but a view of one of them does. */
static bool is_union_part(const struct part *part, void *inner)
{
    return part->in_union && part->view.shape == inner;
}

static bool chooses_member(struct value outer, struct value inner)
{
    return outer.shape->kind == SHAPE_UNION && shape_is_record(inner.shape) &&
           parts_find((struct view){outer.shape, (uint64_t)outer.offset}, is_union_part, (void *)inner.shape);
}

struct value value_better(struct value older, struct value newer)
{
    if (newer.kind != VALUE_POINTER)
        return older.kind == VALUE_UNKNOWN ? newer : older;
    if (older.kind != VALUE_POINTER)
        return newer;
    if (older.guessed != newer.guessed)
        return older.guessed ? newer : older;
    if (older.shape == newer.shape)
        return value_moved(newer, 0,
                           older.indexed && wrapped(older) == wrapped(newer) &&
                               !parts_find((struct view){older.shape, wrapped(older)}, is_array, NULL));
    if (nests(older, newer))
        return chooses_member(older, newer) ? newer : older;
    if (nests(newer, older))
        return chooses_member(newer, older) ? older : newer;
    if (shape_is_record(older.shape) != shape_is_record(newer.shape))
        return shape_is_record(older.shape) ? older : newer;
    /* The larger covers a cast to a derived class, or from a member to its container. */
    struct view in_older = value_view(older);
    bool is_larger = in_older.shape && in_older.shape->size > newer.shape->size;
    return is_larger ? older : newer;
}

struct load_search {
    struct catalog *catalog;
    const struct shape *target;
    bool in_union;
};

/* Returns true, to stop, if the members of a union disagree. */
static bool note_target(const struct part *part, void *state)
{
    struct load_search *search = state;
    const struct shape *target = part->view.offset ? NULL : catalog_target(search->catalog, part->view.shape);
    if (!target || (part->in_union && !shape_is_record(target)))
        return false;
    bool differs = search->target && search->target != target;
    search->target = target;
    search->in_union = part->in_union;
    return differs;
}

struct value value_loaded(struct catalog *catalog, struct view place)
{
    struct load_search search = {.catalog = catalog};
    if (!place.shape || parts_find(place, note_target, &search))
        return UNKNOWN_VALUE;
    struct value loaded = value_pointer(search.target, 0);
    loaded.guessed = search.in_union;
    return loaded;
}

struct access_size {
    unsigned width;
    bool writes;
};

static bool fits_field(const struct part *part, void *state)
{
    const struct access_size *access = state;
    const struct shape *shape = part->view.shape;
    if (shape->kind != SHAPE_SCALAR && shape->kind != SHAPE_POINTER)
        return false;
    if (part->is_bit_field || (!part->view.offset && access->width >= shape->size))
        return true;
    /* A load may take only the bytes that it needs of a number. */
    return !access->writes && shape->kind == SHAPE_SCALAR && part->view.offset % access->width == 0 &&
           part->view.offset + access->width <= shape->size;
}

struct view view_checked(struct view view, unsigned width, bool writes)
{
    while (view.shape && view.shape->kind == SHAPE_ARRAY)
        view = (struct view){view.shape->element, view.offset % view.shape->element->size};
    bool fits = view.shape && width && shape_is_record(view.shape) &&
                (view.offset + width <= view.shape->size || shape_is_open_ended(view.shape)) &&
                parts_find(view, fits_field, &(struct access_size){width, writes});
    return fits ? view : (struct view){0};
}
