#include "convert/names/elf_file.h"

#include "convert/base/file.h"
#include "convert/base/memory.h"
#include "convert/names/damage.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <unistd.h>

enum { ELF_LIMIT_GIB = 64 }; /* a debug link's checksum covers the whole file */

static const char CUT_OR_CORRUPT[] = "cut off or corrupt";

/* Private, so that sections can be relocated in place. A trace may use more files than can stay open. */
static Elf *map_elf(int fd, bool packed, const char **reason)
{
    static gsize started;
    if (g_once_init_enter(&started)) {
        elf_version(EV_CURRENT);
        g_once_init_leave(&started, 1);
    }
    errno = 0;
    memory_may_run_out = true;
    Elf *elf = packed ? dwelf_elf_begin(fd) : elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, NULL);
    bool mapped = elf && elf_kind(elf) == ELF_K_ELF && (elf_cntl(elf, ELF_C_FDREAD) == 0 || packed);
    memory_may_run_out = false;
    if (mapped)
        return elf;
    *reason = errno == ENOMEM ? TOO_LARGE_FOR_MEMORY : CUT_OR_CORRUPT;
    elf_end(elf);
    return NULL;
}

static Elf *open_elf(const char *path, struct elf_refusal *refusal)
{
    uint64_t size;
    int fd = file_open_regular(path, &size);
    if (fd < 0) {
        /* A folder that may not be searched gives EACCES too, whatever it holds. */
        int error = errno;
        if (error != EISDIR && g_file_test(path, G_FILE_TEST_EXISTS))
            refusal->reason = error == ESPIPE ? "not a regular file" : g_strerror(error);
        return NULL;
    }
    char magic[SELFMAG];
    bool packed = g_regex_match_simple("\\.ko\\.(gz|xz|zst)$", path, 0, 0); /* unpacked into memory */
    refusal->is_elf = packed || (file_read_at(fd, magic, SELFMAG, 0) && memcmp(magic, ELFMAG, SELFMAG) == 0);
    Elf *elf = NULL;
    if (!refusal->is_elf)
        refusal->reason = size ? "not an ELF file" : "empty";
    else if (size > (uint64_t)ELF_LIMIT_GIB << 30 || !file_check_holes(fd, size, NULL))
        refusal->reason = "past the limit on a file's size or holes";
    else
        elf = map_elf(fd, packed, &refusal->reason);
    close(fd);
    return elf;
}

/* The section headers come last. libelf shows a file that has lost them as one that never had any. */
static bool has_its_sections(Elf *elf, const GElf_Ehdr *header)
{
    size_t names;
    return !header->e_shoff || (elf_getshdrstrndx(elf, &names) == 0 && elf_strptr(elf, names, 0));
}

struct elf_file *elf_file_open(const char *path, struct elf_refusal *refusal)
{
    GElf_Ehdr header;
    *refusal = (struct elf_refusal){0};
    Elf *elf = open_elf(path, refusal);
    if (!elf)
        return NULL;
    if (!gelf_getehdr(elf, &header) || !has_its_sections(elf, &header)) {
        refusal->reason = CUT_OR_CORRUPT;
        elf_end(elf);
        return NULL;
    }
    struct elf_file *file = g_rc_box_new(struct elf_file);
    *file = (struct elf_file){.path = g_strdup(path),
                              .elf = elf,
                              .header = header,
                              .unpacked = g_ptr_array_new_with_free_func(g_free)};
    const void *id;
    ssize_t size = dwelf_elf_gnu_build_id(elf, &id);
    if (size > 0)
        file->build_id = build_id_of(id, (size_t)size);
    return file;
}

struct elf_file *elf_file_ref(struct elf_file *file)
{
    return g_rc_box_acquire(file);
}

static void clear(void *data)
{
    struct elf_file *file = data;
    elf_end(file->elf);
    g_ptr_array_unref(file->unpacked);
    g_free(file->path);
}

void elf_file_unref(struct elf_file *file)
{
    if (file)
        g_rc_box_release_full(file, clear);
}

Elf_Scn *elf_file_section(const struct elf_file *file, const char *name, GElf_Shdr *header)
{
    GElf_Shdr unwanted;
    size_t names;
    header = header ?: &unwanted;
    if (elf_getshdrstrndx(file->elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));)
        if (gelf_getshdr(section, header) && header->sh_type != SHT_NOBITS &&
            g_strcmp0(elf_strptr(file->elf, names, header->sh_name), name) == 0)
            return section;
    return NULL;
}

bool elf_file_has_dwarf(const struct elf_file *file)
{
    return elf_file_section(file, ".debug_info", NULL) || elf_file_section(file, ".zdebug_info", NULL);
}

bool elf_file_is_image(const struct elf_file *file)
{
    GElf_Shdr header;
    bool emptied = false;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_EXECINSTR))
            continue;
        if (header.sh_type != SHT_NOBITS)
            return true;
        emptied = true;
    }
    return !emptied;
}

bool elf_file_runs_on(const struct elf_file *file, const char *arch)
{
    /* A 32-bit perf on a 64-bit kernel may report either name. */
    static const struct {
        const char *pattern;
        uint16_t wide, narrow;
    } families[] = {
        {"x86*", EM_X86_64, EM_386},    {"i?86", EM_X86_64, EM_386}, {"aarch64*", EM_AARCH64, EM_ARM},
        {"arm*", EM_AARCH64, EM_ARM},   {"ppc*", EM_PPC64, EM_PPC},  {"s390*", EM_S390, EM_S390},
        {"riscv*", EM_RISCV, EM_RISCV},
    };
    for (size_t i = 0; arch && i < G_N_ELEMENTS(families); i++)
        if (g_pattern_match_simple(families[i].pattern, arch))
            return file->header.e_machine == families[i].wide || file->header.e_machine == families[i].narrow;
    return true;
}
