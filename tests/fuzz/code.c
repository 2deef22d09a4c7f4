/* The same bytes as instructions of each architecture, and as an ELF file whose code is given names and
 * types. */
#include "convert/names/code/instruction.h"
#include "convert/names/objects/touch.h"
#include "tests/fuzz/harness.h"

enum { LONGEST_INSTRUCTION = 15, MOST_ADDRESSES = 1024 };

static bool is_register(uint8_t number)
{
    return number < REGISTERS || number == NO_REGISTER;
}

static bool is_marked_written(const struct instruction *it, uint8_t number)
{
    return number == NO_REGISTER || it->written >> number & 1;
}

static void check_instruction(const struct instruction *it, size_t room)
{
    if (!it->length || it->length > room || it->length > LONGEST_INSTRUCTION)
        g_error("an instruction must lie within its bytes");
    if (!is_register(it->base) || !is_register(it->index) || !is_register(it->values[0]) ||
        !is_register(it->values[1]))
        g_error("an instruction must name only registers that exist");
    if ((it->width && !it->reads && !it->writes) || (it->atomic && !it->width))
        g_error("only an access has a width, and an atomic one always has");
    bool has_results = it->effect != EFFECT_OTHER && it->effect != EFFECT_STORE;
    if ((has_results && !(is_marked_written(it, it->values[0]) && is_marked_written(it, it->values[1]))) ||
        (it->step && !is_marked_written(it, it->base)))
        g_error("results and a stepped base must be among the written registers");
}

/* The addresses wrap around halfway through the bytes. */
static void decode_all(unsigned machine, const uint8_t *bytes, size_t size)
{
    const struct architecture *architecture = architecture_of(machine);
    for (size_t at = 0; architecture && at < size;) {
        struct instruction it;
        if (architecture->decode(bytes + at, size - at, (uint64_t)at - size / 2, &it)) {
            check_instruction(&it, size - at);
            at += it.length;
        } else {
            at++;
        }
    }
}

static void check_view(struct view view)
{
    if (view.shape && !shape_is_record(view.shape))
        g_error("what is touched must be a struct, class or union");
    if (view.shape && !view_holds(view, view))
        g_error("a view must hold itself");
}

static void check_frame(struct frame innermost)
{
    for (const struct frame *frame = &innermost; frame; frame = frame->caller)
        if (!g_utf8_validate(frame->function ?: "", -1, NULL) ||
            !g_utf8_validate(frame->file ?: "", -1, NULL))
            g_error("a function and a file must be named in UTF-8");
}

static void touch_code(struct binary *binary, const struct elf_file *file)
{
    unsigned left = MOST_ADDRESSES, step = file->header.e_machine == EM_AARCH64 ? 4 : 1;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_EXECINSTR))
            continue;
        for (uint64_t at = 0; at < header.sh_size && left; at += step, left--) {
            const char *damage;
            check_frame(binary_frame_at(binary, header.sh_addr + at, &damage));
            check_view(binary_touch_at(binary, header.sh_addr + at).view);
            check_view(binary_touch_by_caller(binary, header.sh_addr, binary, header.sh_addr + at));
        }
    }
}

static void read_as_elf(const uint8_t *bytes, size_t size)
{
    struct elf_refusal refusal;
    fuzz_offer_file(bytes, size);
    struct elf_file *file = elf_file_open("input", &refusal);
    if (!file)
        return;
    struct binary_files files = {.image = elf_file_ref(file),
                                 .symbols = elf_file_ref(file),
                                 .debug = elf_file_has_dwarf(file) ? elf_file_ref(file) : NULL};
    struct binary *binary = binary_from_files(&files);
    touch_code(binary, file);
    binary_free(binary);
    elf_file_unref(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    decode_all(EM_X86_64, bytes, size);
    decode_all(EM_AARCH64, bytes, size);
    read_as_elf(bytes, size);
    return 0;
}
