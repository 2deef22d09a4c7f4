#include "convert/names/objects/catalog.h"

#include "convert/base/lock.h"
#include "convert/base/system_code.h"
#include "convert/base/table.h"
#include "convert/names/attributes.h"
#include "convert/names/declaring_files.h"
#include "convert/names/members.h"

#include <dwarf.h>
#include <inttypes.h>

/* malloc does not heed a stricter alignment, and programs get away with that. */
enum { RELIABLE_ALIGNMENT = 8 };
#define LARGEST_SHAPE (UINT64_C(1) << 46)

struct catalog_entry {
    struct shape shape; /* comes first */
    unsigned height;    /* of the shapes inside it */
    Dwarf_Die die;
    const struct shape *target;
    _Atomic bool target_known; /* and may be read without the lock */
};

struct catalog {
    pthread_mutex_t *lock;
    Dwarf *dwarf;
    struct type_names *names;
    bool is_system;
    GPtrArray *entries;
    GHashTable *by_die;       /* NULL also while the shape is being made, so that none can contain itself */
    GHashTable *by_signature; /* each unit has its own copy of a header's types */
    GHashTable *declaring_files;
    GStringChunk *strings;
    unsigned depth;
};

static void entry_free(void *data)
{
    struct catalog_entry *entry = data;
    g_free((void *)entry->shape.members);
    g_free(entry);
}

struct catalog *catalog_new(pthread_mutex_t *lock, Dwarf *dwarf, struct type_names *names, bool is_system)
{
    struct catalog *catalog = g_new(struct catalog, 1);
    *catalog = (struct catalog){.lock = lock,
                                .dwarf = dwarf,
                                .names = names,
                                .is_system = is_system,
                                .entries = g_ptr_array_new_with_free_func(entry_free),
                                .by_die = g_hash_table_new(NULL, NULL),
                                .by_signature = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                                .declaring_files = declaring_files_new(),
                                .strings = g_string_chunk_new(4096)};
    return catalog;
}

void catalog_free(struct catalog *catalog)
{
    g_ptr_array_unref(catalog->entries);
    g_hash_table_unref(catalog->by_die);
    g_hash_table_unref(catalog->by_signature);
    g_hash_table_unref(catalog->declaring_files);
    g_string_chunk_free(catalog->strings);
    g_free(catalog);
}

static struct catalog_entry *entry_of(const struct shape *shape)
{
    return (struct catalog_entry *)shape;
}

static const struct shape *shape_of_type(struct catalog *catalog, Dwarf_Die *type);

static const struct shape *shape_of(struct catalog *catalog, Dwarf_Die *typed)
{
    Dwarf_Die type;
    return type_of(typed, &type) ? shape_of_type(catalog, &type) : NULL;
}

static const char *language_name(Dwarf_Die *die)
{
    switch (language_of(die)) {
    case DW_LANG_C:
    case DW_LANG_C89:
    case DW_LANG_C99:
    case DW_LANG_C11:
        return "C";
    case DW_LANG_C_plus_plus:
    case DW_LANG_C_plus_plus_03:
    case DW_LANG_C_plus_plus_11:
    case DW_LANG_C_plus_plus_14:
        return "C++";
    case DW_LANG_Rust:
        return "Rust";
    default:
        return NULL;
    }
}

static const char *keep_text(struct catalog *catalog, const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? g_string_chunk_insert_const(catalog->strings, valid) : NULL;
}

static const char *qualified_name(struct catalog *catalog, Dwarf_Die *die)
{
    const char *name = dwarf_diename(die);
    if (!name)
        return NULL;
    bool has_scopes = !is_written_in_c(die) && dwarf_tag(die) != DW_TAG_base_type;
    g_autofree char *whole =
        g_strconcat(has_scopes ? scopes_prefix(catalog->names->scopes, die) : "", name, NULL);
    return keep_text(catalog, whole);
}

static struct catalog_entry *add_entry(struct catalog *catalog, Dwarf_Die *die, enum shape_kind kind,
                                       uint64_t size)
{
    struct catalog_entry *entry = g_new(struct catalog_entry, 1);
    *entry = (struct catalog_entry){
        .shape = {.kind = kind, .size = size, .alignment = 1, .language = language_name(die)}, .die = *die};
    g_ptr_array_add(catalog->entries, entry);
    return entry;
}

static const struct shape *make_leaf(struct catalog *catalog, Dwarf_Die *die, enum shape_kind kind)
{
    uint64_t size = type_size(die);
    if (!size || size > LARGEST_SHAPE)
        return NULL;
    struct shape *shape = &add_entry(catalog, die, kind, size)->shape;
    /* A complex number is aligned as its halves are, and 32-bit machines align no further than a pointer. */
    uint8_t address_size = RELIABLE_ALIGNMENT;
    Dwarf_Word encoding = 0;
    dwarf_diecu(die, &(Dwarf_Die){0}, &address_size, NULL);
    number_of(die, DW_AT_encoding, &encoding);
    shape->alignment = MAX(MIN((size & -size) / (encoding == DW_ATE_complex_float ? 2 : 1), address_size), 1);
    shape->name = kind == SHAPE_SCALAR ? qualified_name(catalog, die) : type_name(catalog->names, die);
    return shape;
}

static const struct shape *make_array(struct catalog *catalog, Dwarf_Die *die)
{
    uint64_t counts[DEEPEST_TYPE];
    const struct shape *element = shape_of(catalog, die);
    for (int i = type_dimensions(die, counts); i--;) {
        if (!element || !element->size || counts[i] > LARGEST_SHAPE / element->size ||
            entry_of(element)->height >= DEEPEST_TYPE)
            return NULL;
        struct catalog_entry *array = add_entry(catalog, die, SHAPE_ARRAY, counts[i] * element->size);
        array->height = entry_of(element)->height + 1;
        array->shape.element = element;
        array->shape.alignment = element->alignment;
        array->shape.is_library = element->is_library;
        element = &array->shape;
    }
    return element;
}

static bool is_library_record(struct catalog *catalog, Dwarf_Die *die, const struct shape *shape)
{
    if (catalog->is_system)
        return true;
    /* Rust's types have no file. Tuples, references and slices are the language's own. */
    if (g_strcmp0(shape->language, "Rust") == 0)
        return !shape->name || !g_ascii_isalpha(shape->name[0]) || is_rust_library_path(shape->name);
    if (shape->name && g_str_has_prefix(shape->name, "std::"))
        return true;
    g_autofree char *file = declaring_file(catalog->declaring_files, die);
    return file && is_system_header(file, false);
}

static bool is_empty(const struct shape *shape)
{
    return shape_is_record(shape) && !shape->member_count && shape->size <= 1;
}

static void add_member(struct catalog *catalog, Dwarf_Die *die, struct catalog_entry *record, GArray *members)
{
    struct member_place place;
    const struct shape *shape = member_place_of(die, &place) ? shape_of(catalog, die) : NULL;
    if (!shape || is_empty(shape) || entry_of(shape)->height >= DEEPEST_TYPE)
        return;
    struct shape_member member = {
        .name = dwarf_tag(die) == DW_TAG_member ? keep_text(catalog, dwarf_diename(die)) : NULL,
        .type = type_name(catalog->names, &place.type),
        .shape = shape,
        .offset = place.offset,
        .size = place.is_bit_field ? place.size : shape->size,
        .is_bit_field = place.is_bit_field};
    if (member.offset > record->shape.size || member.size > LARGEST_SHAPE)
        return;
    record->height = MAX(record->height, entry_of(shape)->height + 1);
    g_array_append_val(members, member);
}

static bool is_raw_storage(const struct shape *shape)
{
    if (shape->kind == SHAPE_ARRAY)
        return shape->element->kind == SHAPE_SCALAR && shape->element->size == 1;
    return shape_is_record(shape) && shape->member_count && shape->members[0].size == shape->size &&
           is_raw_storage(shape->members[0].shape);
}

/* A library template that is nothing but as many bytes as its parameter has is there to hold one, as in the
 * nodes of a map or the block of a shared pointer. */
static void type_raw_storage(struct catalog *catalog, Dwarf_Die *parameter, struct catalog_entry *record,
                             GArray *members)
{
    struct shape_member *only = members->len == 1 ? &g_array_index(members, struct shape_member, 0) : NULL;
    if (!record->shape.is_library || !only || only->size != record->shape.size ||
        !is_raw_storage(only->shape))
        return;
    const struct shape *held = shape_of(catalog, parameter);
    if (held && held->size == only->size && entry_of(held)->height < DEEPEST_TYPE) {
        only->shape = held;
        record->height = entry_of(held)->height + 1;
    }
}

static int compare_members(const void *a, const void *b)
{
    return COMPARE(((const struct shape_member *)a)->offset, ((const struct shape_member *)b)->offset);
}

/* DWARF does not mark a packed struct, but its offsets or its size may give it away. */
static uint64_t record_alignment(const struct shape *record)
{
    uint64_t alignment = 1;
    for (uint32_t i = 0; i < record->member_count; i++) {
        const struct shape_member *member = &record->members[i];
        if (member->is_bit_field)
            continue;
        if (member->offset % member->shape->alignment)
            return 1;
        alignment = MAX(alignment, member->shape->alignment);
    }
    return record->size % alignment ? 1 : alignment;
}

static void read_members(struct catalog *catalog, struct catalog_entry *record)
{
    GArray *members = g_array_new(false, false, sizeof(struct shape_member));
    Dwarf_Die child, parameter = {0};
    for (int end = dwarf_child(&record->die, &child); !end; end = dwarf_siblingof(&child, &child)) {
        if (member_has_storage(&child))
            add_member(catalog, &child, record, members);
        else if (dwarf_tag(&child) == DW_TAG_template_type_parameter && !parameter.addr)
            parameter = child;
    }
    if (parameter.addr)
        type_raw_storage(catalog, &parameter, record, members);
    g_array_sort(members, compare_members);
    record->shape.member_count = members->len;
    record->shape.members = (struct shape_member *)g_array_free(members, false);
    record->shape.alignment = record_alignment(&record->shape);
}

/* The name of what a member points at, without typedefs. Empty for void and for any other member. */
static const char *target_name(Dwarf_Die *member)
{
    Dwarf_Die type;
    bool has_target = type_of(member, &type) && type_peel(&type, &type) &&
                      dwarf_tag(&type) == DW_TAG_pointer_type && type_of(&type, &type) &&
                      type_peel(&type, &type);
    return has_target ? dwarf_diename(&type) ?: "{...}" : "";
}

/* C lets two files give one name to different structs. They may differ only in a pointer, as the FILE that
 * glibc shows to others does from its own. */
static char *signature_of(Dwarf_Die *die, const char *name, uint64_t size)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s %" PRIu64, name, size);
    bool is_c = is_written_in_c(die);
    Dwarf_Die child;
    for (int end = dwarf_child(die, &child); !end; end = dwarf_siblingof(&child, &child))
        if (member_has_storage(&child))
            g_string_append_printf(text, " %s*%s", dwarf_diename(&child) ?: "",
                                   is_c ? target_name(&child) : "");
    return g_string_free(text, false);
}

/* `alias` is the typedef that leads to it, or NULL. */
static const struct shape *make_record(struct catalog *catalog, Dwarf_Die *die, Dwarf_Die *alias)
{
    Dwarf_Die definition;
    if (dwarf_hasattr(die, DW_AT_declaration)) {
        bool found = scopes_definition(catalog->names->scopes, catalog->dwarf, die, &definition);
        return found ? shape_of_type(catalog, &definition) : NULL;
    }
    uint64_t size = type_size(die);
    if (!size || size > LARGEST_SHAPE)
        return NULL;
    const char *name = qualified_name(catalog, die) ?: alias ? qualified_name(catalog, alias) : NULL;
    g_autofree char *signature = name ? signature_of(die, name, size) : NULL;
    const struct shape *known = signature ? g_hash_table_lookup(catalog->by_signature, signature) : NULL;
    if (known)
        return known;
    enum shape_kind kind = dwarf_tag(die) == DW_TAG_union_type ? SHAPE_UNION : SHAPE_STRUCT;
    struct catalog_entry *record = add_entry(catalog, die, kind, size);
    record->shape.name = name;
    record->shape.is_library = is_library_record(catalog, die, &record->shape);
    read_members(catalog, record);
    if (signature)
        g_hash_table_insert(catalog->by_signature, g_steal_pointer(&signature), record);
    return &record->shape;
}

static const struct shape *make_shape(struct catalog *catalog, Dwarf_Die *die, Dwarf_Die *alias)
{
    switch (dwarf_tag(die)) {
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type:
        return make_record(catalog, die, alias);
    case DW_TAG_array_type:
        return make_array(catalog, die);
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
        return make_leaf(catalog, die, SHAPE_POINTER);
    case DW_TAG_base_type:
    case DW_TAG_enumeration_type:
        return make_leaf(catalog, die, SHAPE_SCALAR);
    default:
        return NULL;
    }
}

static bool is_qualifier(int tag)
{
    return tag == DW_TAG_const_type || tag == DW_TAG_volatile_type || tag == DW_TAG_restrict_type ||
           tag == DW_TAG_atomic_type;
}

static const struct shape *shape_of_type(struct catalog *catalog, Dwarf_Die *type)
{
    Dwarf_Die plain = *type, alias = {0};
    for (int depth = 0; dwarf_tag(&plain) == DW_TAG_typedef || is_qualifier(dwarf_tag(&plain)); depth++) {
        if (dwarf_tag(&plain) == DW_TAG_typedef)
            alias = plain;
        if (depth == DEEPEST_TYPE || !type_of(&plain, &plain))
            return NULL;
    }
    void *shape;
    if (g_hash_table_lookup_extended(catalog->by_die, plain.addr, NULL, &shape))
        return shape;
    if (catalog->depth == DEEPEST_TYPE)
        return NULL;
    g_hash_table_insert(catalog->by_die, plain.addr, NULL);
    catalog->depth++;
    shape = (void *)make_shape(catalog, &plain, alias.addr ? &alias : NULL);
    catalog->depth--;
    g_hash_table_insert(catalog->by_die, plain.addr, shape);
    return shape;
}

const struct shape *catalog_shape(struct catalog *catalog, Dwarf_Die *type)
{
    LOCK_UNTIL_RETURN(catalog->lock);
    return shape_of_type(catalog, type);
}

const struct shape *catalog_shape_of(struct catalog *catalog, Dwarf_Die *typed)
{
    LOCK_UNTIL_RETURN(catalog->lock);
    return shape_of(catalog, typed);
}

static void find_target(struct catalog *catalog, struct catalog_entry *pointer)
{
    LOCK_UNTIL_RETURN(catalog->lock);
    if (pointer->target_known)
        return;
    const struct shape *target = shape_of(catalog, &pointer->die);
    bool is_users_record = target && shape_is_record(target) && !target->is_library;
    pointer->target =
        is_users_record || (target && target->size > 1 && !is_raw_storage(target)) ? target : NULL;
    pointer->target_known = true;
}

const struct shape *catalog_target(struct catalog *catalog, const struct shape *pointer)
{
    if (!pointer || pointer->kind != SHAPE_POINTER)
        return NULL;
    if (!entry_of(pointer)->target_known)
        find_target(catalog, entry_of(pointer));
    return entry_of(pointer)->target;
}
