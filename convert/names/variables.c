/* DWARF has no index of data addresses, and parsing every entry of a large program takes seconds.
 * So each unit's bytes are only searched for what looks like an address, and the entry there is parsed when
 * that is asked for. A chance match costs time, but cannot give a wrong answer. */
#include "convert/names/variables.h"

#include "convert/base/lock.h"
#include "convert/base/table.h"
#include "convert/names/attributes.h"
#include "convert/names/damage.h"
#include "convert/names/dwarf_file.h"
#include "convert/names/entry_tree.h"
#include "convert/names/expressions.h"

#include <dwarf.h>

enum { DEEPEST_SCOPE = 64 };

struct unit {
    Dwarf_Die die;
    struct cursor entries, addresses; /* its bytes, and its part of .debug_addr */
    uint8_t address_size;
    struct table found; /* its mentions, until they are gathered */
    bool parsed;
    const char *damage;
};

struct mention {
    uint64_t address;     /* key */
    const uint8_t *place; /* of the last mention; NULL if that is in its unit's table of addresses */
    uint32_t unit;
    uint32_t more; /* the one before, in `repeats` */
};

struct definition {
    uint64_t address;   /* key */
    Dwarf_Die die;      /* all zero if a search found none */
    const char *damage; /* that such a search met */
};

struct variable_index {
    pthread_mutex_t *lock;      /* the binary's, which guards the parsing */
    pthread_rwlock_t searching; /* shared while units are searched, and held alone to gather their mentions */
    _Atomic uint32_t units_taken;
    _Atomic bool searched;
    struct table units, mentions, repeats, definitions;
    struct entry_tree *tree;
    bool big_endian;
    const char *path;
    bool units_lost;
};

static uint64_t number_at(const struct variable_index *index, const uint8_t *bytes, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | bytes[index->big_endian ? i : size - 1 - i];
    return value;
}

/* Address 0 is that of whatever the linker discarded. */
static void add_mention(struct variable_index *index, struct mention found)
{
    if (!found.address)
        return;
    struct mention *latest = table_entry(&index->mentions, &found.address, sizeof found.address);
    found.more = latest->unit ? TABLE_ADD(&index->repeats, *latest) : 0;
    *latest = found;
}

/* A variable's location is most often a length, DW_OP_addr and the address. Or else it points into the unit's
 * table of addresses. */
static void search_unit(struct variable_index *index, uint32_t id)
{
    struct unit *unit = table_at(&index->units, id);
    uint8_t size = unit->address_size;
    const uint8_t *at = unit->entries.at, *end = at + unit->entries.left, opening[] = {1 + size, DW_OP_addr};
    while ((at = memmem(at, end - at, opening, sizeof opening))) {
        at += sizeof opening;
        if (end - at >= size)
            TABLE_ADD(&unit->found, (struct mention){number_at(index, at, size), at - 1, .unit = id});
    }
    for (struct cursor addresses = unit->addresses; addresses.left >= size;)
        TABLE_ADD(&unit->found,
                  (struct mention){number_at(index, cursor_bytes(&addresses, size), size), .unit = id});
}

/* The threads that need the result share the units out, so that none only waits. */
static void search_units(struct variable_index *index)
{
    pthread_rwlock_rdlock(&index->searching);
    for (uint32_t id; (id = ++index->units_taken) <= index->units.count;)
        search_unit(index, id);
    pthread_rwlock_unlock(&index->searching);

    pthread_rwlock_wrlock(&index->searching);
    for (uint32_t id = 1; !index->searched && id <= index->units.count; id++) {
        struct unit *unit = table_at(&index->units, id);
        TABLE_FOREACH (const struct mention, mention, &unit->found)
            add_mention(index, *mention);
        table_free(&unit->found);
    }
    index->searched = true;
    pthread_rwlock_unlock(&index->searching);
}

/* They follow their length and four more bytes. */
static struct cursor addresses_of(Dwarf_Die *unit, struct cursor section, uint8_t offset_size)
{
    Dwarf_Word base;
    if (!number_of(unit, DW_AT_addr_base, &base) || base < 4U + offset_size)
        return (struct cursor){0};
    struct cursor header = cursor_after(section, base - 4 - offset_size),
                  addresses = cursor_after(section, base);
    uint64_t length = offset_size == 8 ? cursor_u64(&header) : cursor_u32(&header);
    return cursor_take(&addresses, MIN(length - 4, addresses.left));
}

static void list_units(struct variable_index *index, Dwarf *dwarf)
{
    struct cursor table = dwarf_file_section(dwarf, "debug_addr");
    index->big_endian = table.big_endian;
    size_t header_size;
    uint8_t address_size, offset_size;
    int end;
    for (Dwarf_Off at = 0, next;
         !(end = dwarf_nextcu(dwarf, at, &next, &header_size, NULL, &address_size, &offset_size));
         at = next) {
        Dwarf_Die die, last_byte;
        /* The second look-up fails if the unit claims to be longer than its section. */
        if (next <= at + header_size || !dwarf_offdie(dwarf, at + header_size, &die) ||
            !dwarf_offdie(dwarf, next - 1, &last_byte) || !address_size)
            break;
        TABLE_ADD(&index->units, (struct unit){.die = die,
                                               .entries = {.at = die.addr, .left = next - at - header_size},
                                               .addresses = addresses_of(&die, table, offset_size),
                                               .address_size = address_size,
                                               .found = TABLE_OF(struct mention)});
    }
    index->units_lost = end <= 0;
}

struct variable_index *variable_index_new(Dwarf *dwarf, const char *path, struct entry_tree *tree,
                                          pthread_mutex_t *lock)
{
    struct variable_index *index = g_new(struct variable_index, 1);
    *index = (struct variable_index){.lock = lock,
                                     .searching = PTHREAD_RWLOCK_INITIALIZER,
                                     .units = TABLE_OF(struct unit),
                                     .mentions = TABLE_OF(struct mention),
                                     .repeats = TABLE_OF(struct mention),
                                     .definitions = TABLE_OF(struct definition),
                                     .tree = tree,
                                     .path = path};
    list_units(index, dwarf);
    return index;
}

void variable_index_free(struct variable_index *index)
{
    if (!index)
        return;
    pthread_rwlock_destroy(&index->searching);
    table_free(&index->units);
    table_free(&index->mentions);
    table_free(&index->repeats);
    table_free(&index->definitions);
    g_free(index);
}

/* False for a variable that is on the stack, is per thread, or was split into pieces. */
static bool static_address(Dwarf_Die *variable, Dwarf_Addr *address)
{
    Dwarf_Attribute location, entry;
    const Dwarf_Op *op = expression_sole_operation(dwarf_attr(variable, DW_AT_location, &location));
    if (!op)
        return false;
    *address = op->number;
    return op->atom == DW_OP_addr ||
           (op->atom == DW_OP_addrx && !dwarf_getlocation_attr(&location, op, &entry) &&
            !dwarf_formaddr(&entry, address));
}

static void note_variable(struct variable_index *index, Dwarf_Die *variable)
{
    Dwarf_Addr address;
    if (static_address(variable, &address))
        TABLE_PUT(&index->definitions, sizeof address, (struct definition){address, *variable, NULL});
}

/* False if an entry is corrupt. */
/* NOLINTNEXTLINE(misc-no-recursion): scopes nest, and the depth is bounded */
static bool parse_scope(struct variable_index *index, Dwarf_Die *scope, int depth)
{
    if (depth > DEEPEST_SCOPE)
        return true;
    Dwarf_Die die;
    bool sound = true;
    int end = dwarf_child(scope, &die);
    for (; !end; end = dwarf_siblingof(&die, &die)) {
        if (dwarf_tag(&die) != DW_TAG_variable)
            sound &= parse_scope(index, &die, depth + 1);
        else
            note_variable(index, &die);
    }
    return sound && end > 0;
}

static const char *text_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr(die, name, &attribute));
}

/* Returns the damage, if any. libdw opens the same path without a check, and would wait on a FIFO. */
static const char *parse_dwo_file(struct variable_index *index, Dwarf_Die *skeleton)
{
    const char *name = text_of(skeleton, DW_AT_dwo_name) ?: text_of(skeleton, DW_AT_GNU_dwo_name);
    if (!name)
        return damage_of(index->path, CORRUPT_DWARF);
    const char *folder = name[0] == '/' ? "" : text_of(skeleton, DW_AT_comp_dir) ?: "";
    g_autofree char *path = g_build_filename(folder, name, NULL);
    Dwarf_Die split;
    if (path[0] != '/')
        return damage_of(path, "the binary does not say in which folder");
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return damage_of(path, g_file_test(path, G_FILE_TEST_EXISTS) ? "not a regular file" : "missing");
    if (dwarf_cu_info(skeleton->cu, NULL, NULL, NULL, &split, NULL, NULL, NULL) || !split.addr)
        return damage_of(path, "of another build, or unreadable");
    return parse_scope(index, &split, 0) ? NULL : damage_of(path, CORRUPT_DWARF);
}

static void parse_unit(struct variable_index *index, struct unit *unit)
{
    uint8_t kind;
    if (unit->parsed || dwarf_cu_info(unit->die.cu, NULL, &kind, NULL, NULL, NULL, NULL, NULL))
        return;
    unit->parsed = true;
    if (kind == DW_UT_skeleton)
        unit->damage = parse_dwo_file(index, &unit->die);
    else if (!parse_scope(index, &unit->die, 0))
        unit->damage = damage_of(index->path, CORRUPT_DWARF);
}

/* Parses what may define the mention's address. Returns the damage, if any. */
static const char *follow_mention(struct variable_index *index, const struct mention *mention)
{
    struct unit *unit = table_at(&index->units, mention->unit);
    if (!mention->place) {
        parse_unit(index, unit);
        return unit->damage;
    }
    Dwarf_Die entry = unit->die;
    bool corrupt = false;
    for (int depth = 0; depth <= DEEPEST_SCOPE; depth++)
        if (!entry_tree_descend(index->tree, &entry, mention->place, &corrupt))
            break;
    if (dwarf_tag(&entry) == DW_TAG_variable)
        note_variable(index, &entry);
    return corrupt ? damage_of(index->path, CORRUPT_DWARF) : NULL;
}

static const struct definition *find_definition(struct variable_index *index, uint64_t address)
{
    const char *damage = index->units_lost ? damage_of(index->path, CORRUPT_DWARF) : NULL;
    const struct mention *mention = table_lookup(&index->mentions, &address, sizeof address);
    for (; mention && !table_find(&index->definitions, &address, sizeof address);
         mention = mention->more ? table_at(&index->repeats, mention->more) : NULL)
        damage = follow_mention(index, mention) ?: damage;
    struct definition *definition = table_entry(&index->definitions, &address, sizeof address);
    definition->damage = definition->damage ?: damage;
    return definition;
}

bool variable_index_find(struct variable_index *index, uint64_t address, Dwarf_Die *variable,
                         const char **damage)
{
    if (!index->searched)
        search_units(index);
    LOCK_UNTIL_RETURN(index->lock);
    const struct definition *definition = find_definition(index, address);
    *variable = definition->die;
    if (!variable->addr)
        *damage = *damage ?: definition->damage;
    return variable->addr;
}
