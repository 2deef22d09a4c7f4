/* An ELF file, mapped into memory. */
#pragma once

#include "convert/base/build_id.h"

#include <gelf.h>
#include <glib.h>

struct elf_file {
    char *path;
    Elf *elf;
    GElf_Ehdr header;
    struct build_id build_id;
    GPtrArray *unpacked; /* the data of sections that are compressed in the file */
};

/* Why a file that exists could not be opened. */
struct elf_refusal {
    const char *reason; /* NULL if there is no such file, or it is a folder */
    bool is_elf;        /* it begins as ELF does, so it is no mere data file */
};

/* NULL unless the path is a regular file that holds ELF, and is whole. */
struct elf_file *elf_file_open(const char *path, struct elf_refusal *refusal);
struct elf_file *elf_file_ref(struct elf_file *file);
void elf_file_unref(struct elf_file *file); /* takes NULL */

/* NULL if there is none, or if it has no bytes in the file. `header` may be NULL. */
Elf_Scn *elf_file_section(const struct elf_file *file, const char *name, GElf_Shdr *header);

bool elf_file_has_dwarf(const struct elf_file *file);

/* Whether it holds the code itself, which a separate debug file does not. */
bool elf_file_is_image(const struct elf_file *file);

/* Whether it can run on `arch`, as uname -m gives it. True if that is NULL or unknown. */
bool elf_file_runs_on(const struct elf_file *file, const char *arch);
