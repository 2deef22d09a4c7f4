/* The text of /proc/kallsyms or System.map: lines of ADDRESS TYPE NAME, then [MODULE] for a module's. */
#pragma once

#include "convert/names/symbol_list.h"
#include "convert/names/symbol_text.h"

enum { SMALLEST_PAGE = 4096 };

struct address_range {
    uint64_t start, end;
};

/* The symbols of the kernel itself or of one module. */
struct kallsyms_part {
    struct symbol_list *symbols; /* sorted */
    uint64_t first_code;         /* the lowest address of a function, or 0 */
    GArray *data;                /* of struct address_range: where its variables are */
};

struct kallsyms {
    GHashTable *parts; /* by module name; the kernel's is "" */
    uint64_t anchor;   /* the address of the kernel symbol that was asked for, or 0 */
    bool hidden;       /* there are symbols, but every address is 0 */
    struct bad_lines bad;
};

struct kallsyms *kallsyms_parse(const char *text, size_t length, const char *anchor);
void kallsyms_free(struct kallsyms *kallsyms);

/* NULL if it has no symbols. */
static inline struct kallsyms_part *kallsyms_part(const struct kallsyms *kallsyms, const char *module)
{
    return g_hash_table_lookup(kallsyms->parts, module);
}
