#include "convert/names/packed_sections.h"

#include "convert/base/memory.h"
#include "convert/base/table.h"

#include <libdeflate.h>
#include <pthread.h>
#include <sys/mman.h>

enum { HIGHEST_DEFLATE_RATIO = 1032, WORTH_A_THREAD = 1 << 20 };

struct packed_section {
    Elf_Scn *section;
    Elf_Data *data;
    const uint8_t *packed;
    size_t packed_size, size;
    uint8_t *bytes; /* NULL unless it is unpacked */
};

struct unpacking {
    struct table sections; /* the largest first */
    _Atomic uint32_t taken;
};

/* Nothing here reads macros, or the indexes by name and address. */
static bool is_unread(const char *name)
{
    static const char *const unread[] = {".debug_aranges",
                                         ".debug_macinfo",
                                         ".debug_macro",
                                         ".debug_names",
                                         ".debug_pubnames",
                                         ".debug_pubtypes",
                                         NULL};
    return g_strv_contains(unread, name);
}

static void list_section(struct table *sections, Elf *elf, Elf_Scn *section)
{
    GElf_Chdr header;
    Elf_Data *data = gelf_getchdr(section, &header) ? elf_getdata(section, NULL) : NULL;
    size_t header_size = gelf_getclass(elf) == ELFCLASS32 ? sizeof(Elf32_Chdr) : sizeof(Elf64_Chdr);
    if (data && header.ch_type == ELFCOMPRESS_ZLIB && header.ch_size &&
        header.ch_size / HIGHEST_DEFLATE_RATIO <= data->d_size)
        TABLE_ADD(sections, (struct packed_section){section, data, (const uint8_t *)data->d_buf + header_size,
                                                    data->d_size - header_size, header.ch_size, NULL});
}

static void list_sections(struct table *sections, Elf *elf)
{
    size_t names;
    if (elf_getshdrstrndx(elf, &names) != 0)
        return;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name = gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (!name || !(header.sh_flags & SHF_COMPRESSED) || !g_str_has_prefix(name, ".debug_"))
            continue;
        if (is_unread(name)) {
            header.sh_type = SHT_NOBITS;
            gelf_update_shdr(section, &header);
        } else {
            list_section(sections, elf, section);
        }
    }
}

static void unpack(struct packed_section *section, struct libdeflate_decompressor *decompressor)
{
    section->bytes = memory_try_large(section->size);
    if (!section->bytes)
        return;
    if (libdeflate_zlib_decompress(decompressor, section->packed, section->packed_size, section->bytes,
                                   section->size, NULL) == LIBDEFLATE_SUCCESS)
        memory_advise(section->packed, section->packed_size, MADV_DONTNEED);
    else
        g_clear_pointer(&section->bytes, g_free);
}

static void *unpack_in_turn(void *state)
{
    struct unpacking *work = state;
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    for (uint32_t id; decompressor && (id = ++work->taken) <= work->sections.count;)
        unpack(table_at(&work->sections, id), decompressor);
    libdeflate_free_decompressor(decompressor);
    return NULL;
}

/* libelf lets a program replace a section's data, and leaves the new buffer for it to free. Older releases of
 * libdw ask for the section's converted data, and newer ones for its raw data. */
static void replace_data(struct elf_file *file, const struct packed_section *unpacked)
{
    GElf_Shdr header;
    Elf_Data *raw = elf_rawdata(unpacked->section, NULL);
    g_ptr_array_add(file->unpacked, unpacked->bytes);
    *unpacked->data = (Elf_Data){.d_buf = unpacked->bytes,
                                 .d_type = ELF_T_BYTE,
                                 .d_version = EV_CURRENT,
                                 .d_size = unpacked->size,
                                 .d_align = 1};
    if (raw)
        *raw = *unpacked->data;
    gelf_getshdr(unpacked->section, &header);
    header.sh_flags &= ~(uint64_t)SHF_COMPRESSED;
    header.sh_size = unpacked->size;
    gelf_update_shdr(unpacked->section, &header);
}

static int largest_first(const void *left, const void *right)
{
    return COMPARE(((const struct packed_section *)right)->size, ((const struct packed_section *)left)->size);
}

void unpack_dwarf_sections(struct elf_file *file)
{
    struct unpacking work = {.sections = TABLE_OF(struct packed_section)};
    list_sections(&work.sections, file->elf);
    table_sort(&work.sections, largest_first);
    /* .debug_info is more than half of the work, so a third thread would not help. */
    pthread_t helper;
    bool helped = work.sections.count > 1 &&
                  ((const struct packed_section *)table_at(&work.sections, 2))->size >= WORTH_A_THREAD &&
                  pthread_create(&helper, NULL, unpack_in_turn, &work) == 0;
    unpack_in_turn(&work);
    if (helped)
        pthread_join(helper, NULL);
    TABLE_FOREACH (const struct packed_section, section, &work.sections)
        if (section->bytes)
            replace_data(file, section);
    table_free(&work.sections);
}
