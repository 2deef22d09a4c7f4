/* The same text as kallsyms and as a JIT map. Each number that starts a line is then looked up. */
#include "convert/names/jit_map.h"
#include "convert/names/kallsyms.h"
#include "tests/fuzz/harness.h"

enum { MOST_MODULES = 4 };

static const char *look_up(char *line, void *symbols)
{
    uint64_t start = 0;
    symbol_text_hex(&line, &start);
    for (uint64_t address = start - 1; address != start + 2; address++) {
        const struct symbol *symbol = symbol_list_find(symbols, address);
        if (symbol && (address - symbol->address >= symbol->size || !g_utf8_validate(symbol->name, -1, NULL)))
            g_error("a symbol must cover the address, and have a name in UTF-8");
    }
    return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *text = (const char *)bytes;
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    struct bad_lines bad;
    struct symbol_list *jit = jit_map_parse(text, size, &bad);
    symbol_text_lines(text, size, look_up, jit);
    symbol_list_free(jit);

    struct kallsyms *kallsyms = kallsyms_parse(text, size, "_text");
    GHashTableIter parts;
    g_hash_table_iter_init(&parts, kallsyms->parts);
    void *part;
    for (int i = 0; i < MOST_MODULES && g_hash_table_iter_next(&parts, NULL, &part); i++)
        symbol_text_lines(text, size, look_up, ((struct kallsyms_part *)part)->symbols);
    kallsyms_free(kallsyms);
    return 0;
}
