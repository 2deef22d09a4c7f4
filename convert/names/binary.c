#include "convert/names/binary.h"

#include "convert/names/demangle.h"
#include "convert/names/elf_symbols.h"
#include "convert/names/plt.h"

struct binary {
    char *path;
    struct binary_files files;
    struct table segments; /* of GElf_Phdr: the loaded ones */
    bool shifted;
    uint64_t shift;
    Dwfl *module; /* owns a kernel module's DWARF */
    GHashTable *demangler;
    /* Made on first use: */
    struct symbol_list *symbols;
    struct frames *frames;
    bool dwarf_tried;
    Dwarf *dwarf, *shared_dwarf;
};

static struct binary *binary_new(const char *path)
{
    struct binary *binary = g_new(struct binary, 1);
    *binary = (struct binary){
        .path = g_utf8_make_valid(path, -1), .segments = TABLE_OF(GElf_Phdr), .demangler = demangler_new()};
    return binary;
}

struct binary *binary_from_files(struct binary_files *files)
{
    const struct elf_file *richest = files->debug ?: files->symbols ?: files->image;
    struct binary *binary = binary_new(richest->path);
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr((files->image ?: richest)->elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD)
            *(GElf_Phdr *)table_append(&binary->segments) = segment;
    binary->files = *files;
    *files = (struct binary_files){0};
    return binary;
}

struct binary *binary_from_symbols(const char *path, struct symbol_list *symbols)
{
    struct binary *binary = binary_new(path);
    binary->symbols = symbols;
    binary_set_shift(binary, 0);
    return binary;
}

/* libdw would read past the end of a string section that is not terminated. */
static bool ends_its_strings(const struct elf_file *file, const char *section)
{
    Elf_Data *data = elf_getdata(elf_file_section(file, section, NULL), NULL);
    return !data || !data->d_size || !((const char *)data->d_buf)[data->d_size - 1];
}

static bool is_safe_to_read(Dwarf *dwarf)
{
    struct elf_file file = {.elf = dwarf_getelf(dwarf)};
    return ends_its_strings(&file, ".debug_str") && ends_its_strings(&file, ".debug_line_str");
}

struct binary *binary_from_module(const struct elf_file *file)
{
    struct module module;
    if (!module_open(&module, file))
        return NULL;
    struct binary *binary = binary_new(file->path);
    binary->module = module.session;
    binary->dwarf = module.dwarf && is_safe_to_read(module.dwarf) ? module.dwarf : NULL;
    binary->symbols = module.symbols;
    binary->segments = module.code;
    return binary;
}

void binary_free(struct binary *binary)
{
    if (!binary)
        return;
    frames_free(binary->frames);
    symbol_list_free(binary->symbols);
    g_hash_table_unref(binary->demangler);
    if (binary->module)
        dwfl_end(binary->module);
    else
        dwarf_end(binary->dwarf);
    dwarf_end(binary->shared_dwarf);
    binary_files_clear(&binary->files);
    table_free(&binary->segments);
    g_free(binary->path);
    g_free(binary);
}

void binary_set_shift(struct binary *binary, uint64_t shift)
{
    binary->shifted = true;
    binary->shift = shift;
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
static bool start_of_code(const struct binary *binary, const struct mapping *mapping, uint64_t *start)
{
    const GElf_Phdr *code = NULL;
    TABLE_FOREACH (const GElf_Phdr, segment, &binary->segments) {
        if (!(segment->p_flags & PF_X))
            continue;
        if (code)
            return false;
        code = segment;
    }
    for (uint64_t page = 4096; code && mapping->executable && page <= 65536; page *= 4) {
        *start = code->p_vaddr & -page;
        if (((code->p_vaddr + code->p_memsz + page - 1) & -page) - *start == mapping->size)
            return true;
    }
    return false;
}

bool binary_address(const struct binary *binary, const struct mapping *mapping, uint64_t runtime,
                    uint64_t *address)
{
    if (binary->shifted) {
        *address = runtime - binary->shift;
        return true;
    }
    if (binary->module)
        return address_of_offset(binary, runtime - mapping->start, address);
    if (binary->files.image)
        return address_of_offset(binary, runtime - mapping->start + mapping->file_offset, address);
    if (!start_of_code(binary, mapping, address))
        return false;
    *address += runtime - mapping->start;
    return true;
}

/* Not by the mapping's first byte, which may also be in the segment before. */
static bool bias_of_code(const struct binary *binary, const struct mapping *code, uint64_t *bias)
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

bool binary_extent(const struct binary *binary, const struct mapping *code, uint64_t *bias, uint64_t *end)
{
    *bias = binary->shift;
    *end = code->start + code->size;
    if (binary->shifted) {
        *end =
            UINT64_MAX - 1; /* the kernel's mapping may end with its code; only its symbols bound its data */
        return true;
    }
    if (!bias_of_code(binary, code, bias))
        return false;
    TABLE_FOREACH (const GElf_Phdr, segment, &binary->segments)
        *end = MAX(*end, *bias + segment->p_vaddr + segment->p_memsz);
    return true;
}

static const struct symbol_list *symbols_of(struct binary *binary)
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

bool binary_object_at(struct binary *binary, uint64_t address, struct object_symbol *symbol)
{
    const struct symbol *found = symbol_list_find(symbols_of(binary), address);
    if (!found || found->code)
        return false;
    *symbol = (struct object_symbol){demangle(binary->demangler, found->name), found->address, found->size};
    return true;
}

static Dwarf *open_dwarf(const struct elf_file *file)
{
    Dwarf *dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
    if (dwarf && !is_safe_to_read(dwarf))
        g_clear_pointer(&dwarf, dwarf_end);
    return dwarf;
}

Dwarf *binary_dwarf(struct binary *binary)
{
    const struct binary_files *files = &binary->files;
    if (binary->dwarf_tried || !files->debug)
        return binary->dwarf;
    binary->dwarf_tried = true;
    if (files->shared && !(binary->shared_dwarf = open_dwarf(files->shared)))
        return NULL;
    binary->dwarf = open_dwarf(files->debug);
    if (binary->dwarf && binary->shared_dwarf)
        dwarf_setalt(binary->dwarf, binary->shared_dwarf);
    return binary->dwarf;
}

struct frame binary_frame_at(struct binary *binary, uint64_t address)
{
    if (!binary->frames)
        binary->frames = frames_new(binary_dwarf(binary), symbols_of(binary), binary->demangler);
    return frames_at(binary->frames, address);
}
