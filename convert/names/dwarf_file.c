#include "convert/names/dwarf_file.h"

#include "convert/base/memory.h"
#include "convert/names/damage.h"
#include "convert/names/packed_sections.h"

#include <string.h>

/* libdw would read past the end of a string section that is not terminated. */
static bool ends_its_strings(const struct elf_file *file, const char *section)
{
    Elf_Data *data = elf_getdata(elf_file_section(file, section, NULL), NULL);
    return !data || !data->d_size || !((const char *)data->d_buf)[data->d_size - 1];
}

/* elfutils gives its error codes no public names. */
static bool means_no_memory(const char *message)
{
    return strcmp(message, "out of memory") == 0;
}

static const char *why_still_compressed(Elf_Scn *section)
{
    memory_may_run_out = true;
    bool lacked_memory = elf_compress(section, 0, 0) > 0 || means_no_memory(elf_errmsg(-1));
    memory_may_run_out = false;
    return lacked_memory ? TOO_LARGE_FOR_MEMORY
                         : "a section is corrupt, or compressed in a way that elfutils cannot read";
}

/* Why a section that names come from cannot be read, or NULL. libdw has decompressed those that it could. */
static const char *section_problem(const struct elf_file *file)
{
    static const char *const needed[] = {".debug_info", ".debug_abbrev",   ".debug_str",
                                         ".debug_line", ".debug_line_str", ".debug_str_offsets",
                                         ".debug_addr", ".debug_rnglists", ".debug_ranges"};
    for (size_t i = 0; i < G_N_ELEMENTS(needed); i++) {
        GElf_Shdr header;
        Elf_Scn *section = elf_file_section(file, needed[i], &header);
        if (section && header.sh_flags & SHF_COMPRESSED)
            return why_still_compressed(section);
        if (section && !elf_getdata(section, NULL))
            return CORRUPT_DWARF;
    }
    return NULL;
}

bool dwarf_file_check(Dwarf *dwarf, const char *path, const char **damage)
{
    struct elf_file file = {.elf = dwarf_getelf(dwarf)};
    bool safe = dwarf && ends_its_strings(&file, ".debug_str") && ends_its_strings(&file, ".debug_line_str");
    const char *problem = dwarf ? section_problem(&file) : NULL;
    if (problem || !safe)
        *damage = damage_of(path, problem ?: CORRUPT_DWARF);
    return safe;
}

Dwarf *dwarf_file_open(struct elf_file *file, const char **damage)
{
    unpack_dwarf_sections(file);
    memory_may_run_out = true;
    Dwarf *dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
    memory_may_run_out = false;
    if (!dwarf) {
        const char *problem =
            means_no_memory(dwarf_errmsg(-1)) ? TOO_LARGE_FOR_MEMORY : section_problem(file);
        *damage = damage_of(file->path, problem ?: CORRUPT_DWARF);
    } else if (!dwarf_file_check(dwarf, file->path, damage)) {
        g_clear_pointer(&dwarf, dwarf_end);
    }
    return dwarf;
}

bool dwarf_file_is_big_endian(Dwarf *dwarf)
{
    const char *identity = elf_getident(dwarf_getelf(dwarf), NULL);
    return identity && identity[EI_DATA] == ELFDATA2MSB;
}

struct cursor dwarf_file_section(Dwarf *dwarf, const char *name)
{
    static const char *const spellings[][2] = {{".", ""}, {".z", ""}, {".", ".dwo"}, {".z", ".dwo"}};
    struct elf_file file = {.elf = dwarf_getelf(dwarf)};
    bool big_endian = dwarf_file_is_big_endian(dwarf);
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_autofree char *spelled = g_strconcat(spellings[i][0], name, spellings[i][1], NULL);
        GElf_Shdr header;
        const Elf_Data *data = elf_getdata(elf_file_section(&file, spelled, &header), NULL);
        if (data && data->d_buf && !(header.sh_flags & SHF_COMPRESSED))
            return (struct cursor){data->d_buf, data->d_size, big_endian, false};
    }
    return (struct cursor){(const uint8_t *)"", 0, big_endian, false};
}
