#include "convert/names/objects/functions.h"

#include "convert/base/system_code.h"
#include "convert/names/frames.h"
#include "convert/names/symbol_list.h"

enum { MOST_RANGES = 256 };

/* The thread that first takes the lock does the analysis. */
struct shared_analysis {
    pthread_mutex_t lock;
    bool done;
    struct function_analysis analysis;
};

struct listed_function {
    struct function_key {
        uint64_t start, with_dwarf;
    } key;
    struct shared_analysis *shared;
};

static const struct function_analysis unknown = {.detail = FUNCTION_UNKNOWN},
                                      undescribed = {.detail = FUNCTION_WITHOUT_VARIABLES};

static void functions_free(void *data)
{
    struct functions *functions = data;
    g_clear_pointer(&functions->subject.catalog, catalog_free);
    TABLE_FOREACH (struct listed_function, function, &functions->analysed) {
        function_analysis_free(&function->shared->analysis);
        pthread_mutex_destroy(&function->shared->lock);
        g_free(function->shared);
    }
    table_free(&functions->analysed);
    pthread_mutex_destroy(&functions->lock);
    g_free(functions);
}

struct functions *functions_of(struct binary *binary)
{
    LOCK_UNTIL_RETURN(&binary->lock);
    if (binary->objects)
        return binary->objects;
    const struct elf_file *image = binary->files.image;
    struct functions *functions = g_new(struct functions, 1);
    *functions = (struct functions){
        .subject = {.binary = binary, .symbols = binary_symbols(binary), .frames = binary_frames(binary)},
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .analysed = TABLE_OF(struct listed_function)};
    if (image)
        functions->image = (const uint8_t *)elf_rawfile(image->elf, &functions->image_size);
    if (image && image->header.e_ident[EI_CLASS] == ELFCLASS64)
        functions->subject.architecture = architecture_of(image->header.e_machine);
    /* The kernel's types are what its developers want to see. */
    bool is_system = image && image->header.e_type == ET_DYN && is_system_binary(image->path);
    if (binary_dwarf(binary))
        functions->subject.catalog = catalog_new(&binary->lock, binary->dwarf, binary->type_names, is_system);
    binary->free_objects = functions_free;
    return binary->objects = functions;
}

const uint8_t *functions_code(const struct functions *functions, uint64_t address, uint64_t *size)
{
    TABLE_FOREACH (const GElf_Phdr, segment, &functions->subject.binary->segments) {
        uint64_t into = address - segment->p_vaddr;
        if (functions->image && segment->p_flags & PF_X && into < segment->p_filesz &&
            segment->p_offset <= functions->image_size &&
            segment->p_filesz <= functions->image_size - segment->p_offset) {
            *size = segment->p_filesz - into;
            return functions->image + segment->p_offset + into;
        }
    }
    return NULL;
}

static bool range_of(const struct functions *functions, uint64_t start, uint64_t size,
                     struct code_range *range)
{
    uint64_t room;
    *range = (struct code_range){start, size, functions_code(functions, start, &room)};
    return range->bytes && size <= room;
}

static struct shared_analysis *listed(struct functions *functions, struct function_key key)
{
    LOCK_UNTIL_RETURN(&functions->lock);
    struct listed_function *function = table_entry(&functions->analysed, &key, sizeof key);
    if (!function->shared) {
        function->shared = g_new0(struct shared_analysis, 1);
        pthread_mutex_init(&function->shared->lock, NULL);
    }
    return function->shared;
}

static const struct function_analysis *analyse_once(struct functions *functions, Dwarf_Die *function,
                                                    const struct code_range *ranges, size_t count)
{
    struct shared_analysis *shared =
        listed(functions, (struct function_key){ranges[0].start, function != NULL});
    LOCK_UNTIL_RETURN(&shared->lock);
    if (!shared->done)
        function_analyse(&shared->analysis, &functions->subject, function, ranges, count);
    shared->done = true;
    return &shared->analysis;
}

const struct function_analysis *functions_follow_types(struct functions *functions, uint64_t address)
{
    Dwarf_Die function;
    bool in_unit;
    if (!frames_function_at(functions->subject.frames, address, &function, &in_unit))
        return in_unit ? &undescribed : &unknown;
    /* Compilers list first the range that has the entry, and then any cold ones. */
    struct code_range ranges[MOST_RANGES];
    size_t count = 0;
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(&function, at, &base, &start, &end)) > 0;)
        if (start < end &&
            (count == MOST_RANGES || !range_of(functions, start, end - start, &ranges[count++])))
            return &unknown;
    return count ? analyse_once(functions, &function, ranges, count) : &unknown;
}

const struct function_analysis *functions_follow_arguments(struct functions *functions, uint64_t address)
{
    const struct symbol *symbol = symbol_list_find(functions->subject.symbols, address);
    struct code_range range;
    if (!symbol || !symbol->code || !range_of(functions, symbol->address, symbol->size, &range))
        return &unknown;
    return analyse_once(functions, NULL, &range, 1);
}
