#include "convert/names/types.h"

#include "convert/names/attributes.h"

#include <dwarf.h>
#include <inttypes.h>

bool type_of(Dwarf_Die *die, Dwarf_Die *type)
{
    Dwarf_Attribute attribute;
    if (!dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), type))
        return false;
    /* With -fdebug-types-section, that may only stand for an entry in a type unit. */
    return !dwarf_attr(type, DW_AT_signature, &attribute) || dwarf_formref_die(&attribute, type);
}

bool type_peel(Dwarf_Die *type, Dwarf_Die *plain)
{
    Dwarf_Attribute attribute;
    return !dwarf_peel_type(type, plain) &&
           (!dwarf_attr(plain, DW_AT_signature, &attribute) || dwarf_formref_die(&attribute, plain));
}

static uint64_t element_count(Dwarf_Die *range)
{
    Dwarf_Word number;
    if (number_of(range, DW_AT_count, &number))
        return number;
    return number_of(range, DW_AT_upper_bound, &number) ? number + 1 : 0;
}

int type_dimensions(Dwarf_Die *array, uint64_t counts[DEEPEST_TYPE])
{
    int found = 0;
    Dwarf_Die range;
    for (int end = dwarf_child(array, &range); !end && found < DEEPEST_TYPE;
         end = dwarf_siblingof(&range, &range))
        if (dwarf_tag(&range) == DW_TAG_subrange_type)
            counts[found++] = element_count(&range);
    return found;
}

/* dwarf_aggregate_size takes arrays too, but does not follow their elements into a type unit. */
uint64_t type_size(Dwarf_Die *type)
{
    Dwarf_Die plain = *type;
    Dwarf_Word size;
    uint64_t elements = 1, counts[DEEPEST_TYPE];
    for (int depth = 0; depth < DEEPEST_TYPE && type_peel(&plain, &plain); depth++) {
        if (dwarf_tag(&plain) != DW_TAG_array_type)
            return dwarf_aggregate_size(&plain, &size) ? 0 : elements * size;
        for (int i = type_dimensions(&plain, counts); i--;)
            elements *= counts[i];
        if (!type_of(&plain, &plain))
            break;
    }
    return 0;
}

int language_of(Dwarf_Die *die)
{
    Dwarf_Die unit;
    return dwarf_srclang(dwarf_diecu(die, &unit, NULL, NULL));
}

bool is_written_in_c(Dwarf_Die *die)
{
    int language = language_of(die);
    return language == DW_LANG_C || language == DW_LANG_C89 || language == DW_LANG_C99 ||
           language == DW_LANG_C11;
}

static const char *keyword_of(int tag)
{
    switch (tag) {
    case DW_TAG_structure_type:
        return "struct ";
    case DW_TAG_class_type:
        return "class ";
    case DW_TAG_union_type:
        return "union ";
    case DW_TAG_enumeration_type:
        return "enum ";
    default:
        return "";
    }
}

static const char *qualifier_of(int tag)
{
    switch (tag) {
    case DW_TAG_const_type:
        return "const ";
    case DW_TAG_volatile_type:
        return "volatile ";
    case DW_TAG_atomic_type:
        return "_Atomic ";
    case DW_TAG_restrict_type:
        return "restrict ";
    default:
        return NULL;
    }
}

static const char *pointer_sign_of(int tag)
{
    switch (tag) {
    case DW_TAG_pointer_type:
        return "*";
    case DW_TAG_reference_type:
        return "&";
    case DW_TAG_rvalue_reference_type:
        return "&&";
    case DW_TAG_ptr_to_member_type:
        return "::*";
    default:
        return NULL;
    }
}

static void append_plain_name(GString *text, struct scopes *scopes, Dwarf_Die *type)
{
    const char *name = dwarf_diename(type);
    if (!name || is_written_in_c(type))
        g_string_append(text, keyword_of(dwarf_tag(type)));
    else if (dwarf_tag(type) != DW_TAG_base_type)
        g_string_append(text, scopes_prefix(scopes, type));
    g_string_append(text, name ?: "{...}");
}

/* Wraps the declarator, such as the "(*)[4]" of "int (*)[4]", in an array or a function. */
static void add_suffix(GString *declarator, Dwarf_Die *type)
{
    if (declarator->len && !strchr("[(", declarator->str[0]))
        g_string_append_c(g_string_prepend_c(declarator, '('), ')');
    if (dwarf_tag(type) == DW_TAG_subroutine_type) {
        g_string_append(declarator, "()");
        return;
    }
    uint64_t counts[DEEPEST_TYPE];
    for (int i = 0, dimensions = type_dimensions(type, counts); i < dimensions; i++)
        g_string_append_printf(declarator, "[%.0" PRIu64 "]", counts[i]); /* 0 prints as nothing */
}

static char *spell(struct scopes *scopes, Dwarf_Die type)
{
    GString *text = g_string_new(NULL); /* holds qualifiers until it is known what they qualify */
    g_autoptr(GString) declarator = g_string_new(NULL);
    bool is_void = false;
    for (int depth = 0; depth < DEEPEST_TYPE && !is_void; depth++, is_void = !type_of(&type, &type)) {
        int tag = dwarf_tag(&type);
        if (qualifier_of(tag)) {
            if (!strstr(text->str, qualifier_of(tag))) /* GCC puts it on both an array and its elements */
                g_string_append(text, qualifier_of(tag));
        } else if (pointer_sign_of(tag)) {
            g_string_prepend(g_string_prepend(declarator, text->str), pointer_sign_of(tag));
            g_string_truncate(text, 0);
        } else if (tag == DW_TAG_array_type || tag == DW_TAG_subroutine_type) {
            add_suffix(declarator, &type);
        } else {
            break;
        }
    }
    if (is_void)
        g_string_append(text, "void");
    else
        append_plain_name(text, scopes, &type);
    g_string_append_printf(text, declarator->str[0] == '[' ? "%s" : " %s", declarator->str);
    return g_strchomp(g_string_free(text, false));
}

struct type_names *type_names_new(void)
{
    struct type_names *names = g_new(struct type_names, 1);
    *names = (struct type_names){g_hash_table_new_full(NULL, NULL, NULL, g_free), scopes_new()};
    return names;
}

void type_names_free(struct type_names *names)
{
    g_hash_table_unref(names->spelled);
    scopes_free(names->scopes);
    g_free(names);
}

const char *type_name(struct type_names *names, Dwarf_Die *type)
{
    char *name = g_hash_table_lookup(names->spelled, type->addr);
    if (!name) {
        name = spell(names->scopes, *type);
        g_hash_table_insert(names->spelled, type->addr, name);
    }
    return name;
}
