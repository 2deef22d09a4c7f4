#include "convert/names/binary.h"

#include "convert/names/binary_state.h"
#include "convert/names/damage.h"
#include "convert/names/demangle.h"
#include "convert/names/dwarf_file.h"
#include "convert/names/elf_symbols.h"
#include "convert/names/frame_rules.h"
#include "convert/names/plt.h"
#include "convert/names/variables.h"

static struct binary *binary_new(const char *path)
{
    struct binary *binary = g_new(struct binary, 1);
    *binary = (struct binary){.path = g_utf8_make_valid(path, -1),
                              .segments = TABLE_OF(GElf_Phdr),
                              .demangler = demangler_new(),
                              .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
                              .type_names = type_names_new()};
    return binary;
}

struct binary *binary_from_files(struct binary_files *files)
{
    const struct elf_file *richest = files->debug ?: files->symbols ?: files->image;
    struct binary *binary = binary_new(richest->path);
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr((files->image ?: richest)->elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD)
            TABLE_ADD(&binary->segments, segment);
    binary->files = *files;
    *files = (struct binary_files){0};
    return binary;
}

struct binary *binary_from_symbols(const char *path, struct symbol_list *symbols)
{
    struct binary *binary = binary_new(path);
    binary->symbols = symbols;
    return binary;
}

struct binary *binary_from_module(const struct elf_file *file)
{
    struct module module;
    if (!module_open(&module, file))
        return NULL;
    struct binary *binary = binary_new(file->path);
    binary->module = module.session;
    if (elf_file_has_dwarf(file) && !elf_file_section(file, ".gnu_debugaltlink", NULL) &&
        dwarf_file_check(module.dwarf, file->path, &binary->damage))
        binary->dwarf = module.dwarf;
    binary->symbols = module.symbols;
    binary->segments = module.code;
    return binary;
}

void binary_free(struct binary *binary)
{
    if (!binary)
        return;
    if (binary->objects)
        binary->free_objects(binary->objects);
    frames_free(binary->frames);
    frame_rules_free(binary->frame_rules);
    g_clear_pointer(&binary->variables, variable_index_free);
    type_names_free(binary->type_names);
    symbol_list_free(binary->symbols);
    g_hash_table_unref(binary->demangler);
    if (binary->module)
        dwfl_end(binary->module);
    else
        dwarf_end(binary->dwarf);
    dwarf_end(binary->shared_dwarf);
    binary_files_clear(&binary->files);
    table_free(&binary->segments);
    pthread_mutex_destroy(&binary->lock);
    g_free(binary->path);
    g_free(binary);
}

const char *binary_path(const struct binary *binary)
{
    return binary->path;
}

/* A segment's bytes in the file come before another's .bss, which only seems to have the same offsets. */
static bool address_of_offset(const struct binary *binary, uint64_t offset, uint64_t *address)
{
    bool found = false;
    TABLE_FOREACH (const GElf_Phdr, segment, &binary->segments) {
        uint64_t into = offset - segment->p_offset;
        if (into >= segment->p_memsz)
            continue;
        *address = segment->p_vaddr + into;
        found = true;
        if (into < segment->p_filesz)
            break;
    }
    return found;
}

/* A debug file keeps the segments' addresses but not their offsets. That still places a mapping of code,
 * if it is as large as the one executable segment in pages of some size. */
static bool start_of_code(const struct binary *binary, const struct load *load, uint64_t *start)
{
    const GElf_Phdr *code = NULL;
    TABLE_FOREACH (const GElf_Phdr, segment, &binary->segments) {
        if (!(segment->p_flags & PF_X))
            continue;
        if (code)
            return false;
        code = segment;
    }
    for (uint64_t page = 4096; code && load->executable && page <= 65536; page *= 4) {
        *start = code->p_vaddr & -page;
        if (((code->p_vaddr + code->p_memsz + page - 1) & -page) - *start == load->size)
            return true;
    }
    return false;
}

bool binary_address(const struct binary *binary, const struct load *load, uint64_t runtime, uint64_t *address)
{
    if (load->shifted) {
        *address = runtime - load->shift;
        return true;
    }
    if (binary->module)
        return address_of_offset(binary, runtime - load->start, address);
    if (binary->files.image)
        return address_of_offset(binary, runtime - load->start + load->file_offset, address);
    if (!start_of_code(binary, load, address))
        return false;
    *address += runtime - load->start;
    return true;
}

/* Not by the mapping's first byte, which may also be in the segment before. */
static bool bias_of_code(const struct binary *binary, const struct load *code, uint64_t *bias)
{
    uint64_t start;
    if (!binary->files.image && start_of_code(binary, code, &start)) {
        *bias = code->start - start;
        return true;
    }
    TABLE_FOREACH (const GElf_Phdr, segment, &binary->segments) {
        uint64_t into = segment->p_offset - code->file_offset;
        if (binary->files.image && segment->p_flags & PF_X && into < code->size) {
            *bias = code->start + into - segment->p_vaddr;
            return true;
        }
    }
    return false;
}

bool binary_extent(const struct binary *binary, const struct load *code, uint64_t *bias, uint64_t *end)
{
    *bias = code->shift;
    *end = code->start + code->size;
    if (code->shifted) { /* the kernel's mapping may end with its code; only its symbols bound its data */
        *end = UINT64_MAX - 1;
        return true;
    }
    if (!bias_of_code(binary, code, bias))
        return false;
    TABLE_FOREACH (const GElf_Phdr, segment, &binary->segments)
        *end = MAX(*end, *bias + segment->p_vaddr + segment->p_memsz);
    return true;
}

const struct symbol_list *binary_symbols(struct binary *binary)
{
    const struct binary_files *files = &binary->files;
    if (binary->symbols)
        return binary->symbols;
    binary->symbols = symbol_list_new();
    if (files->symbols)
        elf_symbols_add(binary->symbols, files->symbols, ".symtab");
    else if (files->image)
        elf_symbols_add(binary->symbols, files->image, ".dynsym");
    if (files->image)
        plt_symbols_add(binary->symbols, files->image);
    symbol_list_sort(binary->symbols);
    return binary->symbols;
}

Dwarf *binary_dwarf(struct binary *binary)
{
    const struct binary_files *files = &binary->files;
    if (binary->dwarf_tried || !files->debug)
        return binary->dwarf;
    binary->dwarf_tried = true;
    if (files->shared && !(binary->shared_dwarf = dwarf_file_open(files->shared, &binary->damage)))
        return NULL;
    binary->dwarf = dwarf_file_open(files->debug, &binary->damage);
    if (binary->dwarf && binary->shared_dwarf)
        dwarf_setalt(binary->dwarf, binary->shared_dwarf);
    return binary->dwarf;
}

struct frames *binary_frames(struct binary *binary)
{
    if (!binary->frames)
        binary->frames =
            frames_new(binary_dwarf(binary), binary_symbols(binary), binary->demangler, &binary->lock);
    return binary->frames;
}

/* NULL without DWARF. */
static struct variable_index *variables_of(struct binary *binary)
{
    LOCK_UNTIL_RETURN(&binary->lock);
    if (!binary->variables && binary_dwarf(binary))
        binary->variables = variable_index_new(binary->dwarf, binary->path,
                                               scopes_tree(binary->type_names->scopes), &binary->lock);
    return binary->variables;
}

bool binary_find_variable(struct binary *binary, uint64_t address, Dwarf_Die *variable, const char **damage)
{
    struct variable_index *variables = variables_of(binary);
    *damage = binary->damage;
    return variables && variable_index_find(variables, address, variable, damage);
}

struct frame binary_frame_at(struct binary *binary, uint64_t address, const char **damage)
{
    pthread_mutex_lock(&binary->lock);
    struct frames *frames = binary_frames(binary);
    pthread_mutex_unlock(&binary->lock);
    bool corrupt;
    struct frame frame = frames_at(frames, address, &corrupt);
    *damage = binary->damage ?: corrupt ? damage_of(binary->path, CORRUPT_DWARF) : NULL;
    return frame;
}

bool binary_find_symbol(struct binary *binary, const char *name, uint64_t *address)
{
    LOCK_UNTIL_RETURN(&binary->lock);
    return binary->files.symbols && elf_symbols_find(binary->files.symbols, name, address);
}

bool binary_variable_at(struct binary *binary, uint64_t address, struct static_variable *variable)
{
    LOCK_UNTIL_RETURN(&binary->lock);
    const struct symbol *found = symbol_list_find(binary_symbols(binary), address);
    if (!found || found->code)
        return false;
    *variable = (struct static_variable){
        .address = found->address, .size = found->size, .name = demangle(binary->demangler, found->name)};
    return true;
}

void binary_describe_variable(struct binary *binary, struct static_variable *variable, const char **damage)
{
    Dwarf_Die die;
    if (!binary_find_variable(binary, variable->address, &die, damage))
        return;
    LOCK_UNTIL_RETURN(&binary->lock);
    /* A static in a C function has a symbol such as count.0 or main.count. C++ symbols have the scope. */
    if (!strstr(variable->name, "::") && dwarf_diename(&die))
        variable->name = dwarf_diename(&die);
    if (type_of(&die, &variable->type_entry))
        variable->type = type_name(binary->type_names, &variable->type_entry);
}

bool binary_field_at(struct binary *binary, struct static_variable *variable, uint64_t offset,
                     struct named_field *field)
{
    LOCK_UNTIL_RETURN(&binary->lock);
    struct field found;
    if (!field_at(binary->type_names, &variable->type_entry, variable->size, offset, &found))
        return false;
    *field = (struct named_field){.path = field_path(&found, variable->name, true),
                                  .shape = field_path(&found, variable->name, false),
                                  .type = type_name(binary->type_names, &found.type),
                                  .offset = found.offset,
                                  .size = found.size};
    return true;
}

bool binary_runs_on(const struct binary *binary, const char *arch)
{
    return !binary->files.image || elf_file_runs_on(binary->files.image, arch);
}
