#include "convert/names/scopes.h"

#include "convert/names/entry_tree.h"

#include <dwarf.h>

enum { DEEPEST_SCOPE = 200 };

/* The names around a type, outermost first. */
struct path {
    const char *names[DEEPEST_SCOPE];
    int count;
};

/* Half of a Dwarf_Die, of which a large program needs a million. */
struct entry {
    void *addr;
    Dwarf_CU *cu;
};

/* One qualified name of a namespace or a type, in all the units. */
struct named_scope {
    struct table entries;
    uint32_t entries_read; /* their children are in `inner` */
    GHashTable *inner;     /* by name, or NULL */
};

struct scopes {
    struct entry_tree tree;
    struct named_scope *outermost; /* its entries are the units */
    GStringChunk *prefixes;
};

static struct named_scope *named_scope_new(void)
{
    return g_memdup2(&(struct named_scope){.entries = TABLE_OF(struct entry)}, sizeof(struct named_scope));
}

static void named_scope_free(void *data)
{
    struct named_scope *scope = data;
    table_free(&scope->entries);
    g_clear_pointer(&scope->inner, g_hash_table_unref);
    g_free(scope);
}

struct scopes *scopes_new(void)
{
    struct scopes *scopes = g_new(struct scopes, 1);
    *scopes = (struct scopes){.outermost = named_scope_new(), .prefixes = g_string_chunk_new(4096)};
    entry_tree_init(&scopes->tree);
    return scopes;
}

void scopes_free(struct scopes *scopes)
{
    entry_tree_free(&scopes->tree);
    named_scope_free(scopes->outermost);
    g_string_chunk_free(scopes->prefixes);
    g_free(scopes);
}

struct entry_tree *scopes_tree(struct scopes *scopes)
{
    return &scopes->tree;
}

static bool is_record(int tag)
{
    return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

static bool is_scope(Dwarf_Die *die)
{
    int tag = dwarf_tag(die);
    return is_record(tag) || tag == DW_TAG_namespace ||
           (tag == DW_TAG_subprogram && !dwarf_hasattr(die, DW_AT_declaration));
}

/* The path is empty if anything but scopes and blocks leads to the type. */
static void find_path(struct scopes *scopes, Dwarf_Die *type, struct path *path)
{
    Dwarf_Attribute attribute;
    Dwarf_Die declaration, around;
    if (dwarf_formref_die(dwarf_attr(type, DW_AT_specification, &attribute), &declaration))
        type = &declaration;
    int count = path->count = 0;
    if (!dwarf_diecu(type, &around, NULL, NULL))
        return;
    for (int depth = 0; depth < DEEPEST_SCOPE && entry_tree_descend(&scopes->tree, &around, type->addr, NULL);
         depth++) {
        if (around.addr == type->addr) {
            path->count = count;
            return;
        }
        if (dwarf_tag(&around) == DW_TAG_lexical_block)
            continue;
        if (!is_scope(&around))
            return;
        const char *name = dwarf_diename(&around);
        if (name)
            path->names[count++] = name;
    }
}

const char *scopes_prefix(struct scopes *scopes, Dwarf_Die *type)
{
    struct path path;
    find_path(scopes, type, &path);
    g_autoptr(GString) prefix = g_string_new(NULL);
    for (int i = 0; i < path.count; i++)
        g_string_append(g_string_append(prefix, path.names[i]), "::");
    return g_string_chunk_insert_const(scopes->prefixes, prefix->str);
}

/* Adds it if need be. */
static struct named_scope *inner_scope(struct named_scope *outer, const char *name)
{
    if (!outer->inner)
        outer->inner = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, named_scope_free);
    struct named_scope *inner = g_hash_table_lookup(outer->inner, name);
    if (!inner)
        g_hash_table_insert(outer->inner, (char *)name, inner = named_scope_new());
    return inner;
}

static void add_entry(struct named_scope *scope, const Dwarf_Die *die)
{
    TABLE_ADD(&scope->entries, (struct entry){die->addr, die->cu});
}

static Dwarf_Die entry_of(const struct named_scope *scope, uint32_t id)
{
    const struct entry *entry = table_at(&scope->entries, id);
    return (Dwarf_Die){.addr = entry->addr, .cu = entry->cu};
}

/* A class may be defined outside the scope that declares it. What has no name is part of the scope around it.
 */
static void file_child(struct scopes *scopes, struct named_scope *scope, Dwarf_Die *child)
{
    if (dwarf_hasattr(child, DW_AT_specification)) {
        struct path path;
        find_path(scopes, child, &path);
        scope = scopes->outermost;
        for (int i = 0; i < path.count; i++)
            scope = inner_scope(scope, path.names[i]);
    }
    const char *name = dwarf_diename(child);
    add_entry(name ? inner_scope(scope, name) : scope, child);
}

static void read_scope(struct scopes *scopes, struct named_scope *scope)
{
    while (scope->entries_read < scope->entries.count) {
        Dwarf_Die parent = entry_of(scope, ++scope->entries_read), child;
        for (int end = dwarf_child(&parent, &child); !end; end = dwarf_siblingof(&child, &child)) {
            int tag = dwarf_tag(&child);
            if ((is_record(tag) || tag == DW_TAG_namespace) &&
                (dwarf_haschildren(&child) || dwarf_hasattr(&child, DW_AT_byte_size)))
                file_child(scopes, scope, &child);
        }
    }
}

static void add_units(struct scopes *scopes, Dwarf *dwarf)
{
    Dwarf_Die unit;
    for (Dwarf_CU *cu = NULL; dwarf && !dwarf_get_units(dwarf, cu, &cu, NULL, NULL, &unit, NULL);)
        if (unit.addr)
            add_entry(scopes->outermost, &unit);
}

static struct named_scope *find_inner(struct scopes *scopes, struct named_scope *outer, const char *name)
{
    if (!outer)
        return NULL;
    read_scope(scopes, outer);
    return outer->inner ? g_hash_table_lookup(outer->inner, name) : NULL;
}

bool scopes_definition(struct scopes *scopes, Dwarf *dwarf, Dwarf_Die *declaration, Dwarf_Die *definition)
{
    enum { MOST_COMPARED = 8 }; /* a header's type is defined in every unit that includes it */
    const char *name = dwarf_diename(declaration);
    struct named_scope *scope = scopes->outermost;
    if (!name)
        return false;
    if (!scope->entries.count) {
        add_units(scopes, dwarf);
        /* libdw would search the machine for a file that it has not been given. */
        if (dwarf_cu_getdwarf(declaration->cu) != dwarf)
            add_units(scopes, dwarf_cu_getdwarf(declaration->cu));
    }
    struct path path;
    find_path(scopes, declaration, &path);
    for (int i = 0; i < path.count; i++)
        scope = find_inner(scopes, scope, path.names[i]);
    scope = find_inner(scopes, scope, name);
    int found = 0;
    for (uint32_t id = scope ? scope->entries.count : 0; id && found < MOST_COMPARED; id--) {
        Dwarf_Die candidate = entry_of(scope, id);
        if (!is_record(dwarf_tag(&candidate)) || !dwarf_hasattr(&candidate, DW_AT_byte_size) ||
            !dwarf_diename(&candidate))
            continue;
        if (found++ && dwarf_bytesize(&candidate) != dwarf_bytesize(definition))
            return false;
        *definition = candidate;
    }
    return found;
}
