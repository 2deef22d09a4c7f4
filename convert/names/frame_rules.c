#include "convert/names/frame_rules.h"

#include "convert/names/binary_state.h"

#include <dwarf.h>
#include <stdlib.h>

enum { ENTRY_CODE_BYTES = 128, AARCH64_PLT_HEADER_BYTES = 32, AARCH64_LINK = 30, AARCH64_STACK = 31 };

struct known_rule {
    uint64_t address; /* key */
    struct frame_rule *rule;
    bool looked_up;
};

struct frame_rules {
    Dwarf_CFI *eh_frame;
    struct table known;
};

static void free_rule(struct frame_rule *rule)
{
    if (!rule)
        return;
    for (size_t i = 0; i < rule->saved_count; i++)
        g_free(rule->saved[i].ops);
    g_free(rule->frame_address.ops);
    g_free(rule);
}

void frame_rules_free(struct frame_rules *rules)
{
    if (!rules)
        return;
    TABLE_FOREACH (const struct known_rule, known, &rules->known)
        free_rule(known->rule);
    table_free(&rules->known);
    if (rules->eh_frame)
        dwarf_cfi_end(rules->eh_frame);
    g_free(rules);
}

static struct frame_expression copy_expression(unsigned target, const Dwarf_Op *ops, size_t count)
{
    return (struct frame_expression){target, count, g_memdup2(ops, count * sizeof *ops)};
}

/* libdw calls a register undefined also where nothing is said of it, and compilers say nothing of those that
 * they leave alone. So that counts only for the return address. */
static struct frame_rule *rule_of_frame(Dwarf_Frame *frame)
{
    bool signal_frame;
    Dwarf_Op *ops, room[3];
    size_t count;
    int return_register = dwarf_frame_info(frame, NULL, NULL, &signal_frame);
    if (return_register < 0 || return_register >= FRAME_REGISTERS ||
        dwarf_frame_cfa(frame, &ops, &count) != 0)
        return NULL;
    struct frame_rule *rule = g_malloc(sizeof *rule + FRAME_REGISTERS * sizeof *rule->saved);
    *rule = (struct frame_rule){.signal_frame = signal_frame,
                                .return_register = (unsigned)return_register,
                                .frame_address = copy_expression(0, ops, count)};
    for (int target = 0; target < FRAME_REGISTERS; target++) {
        if (dwarf_frame_register(frame, target, room, &ops, &count) != 0) {
            free_rule(rule);
            return NULL;
        }
        if (count)
            rule->saved[rule->saved_count++] = copy_expression((unsigned)target, ops, count);
        else if (ops && target == return_register)
            rule->outermost = true;
    }
    return g_realloc(rule, sizeof *rule + rule->saved_count * sizeof *rule->saved);
}

static struct frame_rule *rule_in(Dwarf_CFI *information, uint64_t address)
{
    Dwarf_Frame *frame;
    if (!information || dwarf_cfi_addrframe(information, address, &frame) != 0)
        return NULL;
    struct frame_rule *rule = rule_of_frame(frame);
    free(frame);
    return rule;
}

static bool is_aarch64_stub(const struct elf_file *file, uint64_t address)
{
    GElf_Shdr plt;
    return file->header.e_machine == EM_AARCH64 && elf_file_section(file, ".plt", &plt) &&
           address >= plt.sh_addr + AARCH64_PLT_HEADER_BYTES && address - plt.sh_addr < plt.sh_size;
}

/* The dynamic loader's entry point and AArch64's PLT stubs come without frame information. */
static struct frame_rule *implied_rule(const struct elf_file *file, uint64_t address)
{
    static const Dwarf_Op stack_pointer = {.atom = DW_OP_bregx, .number = AARCH64_STACK};
    struct frame_rule rule = {.return_register = AARCH64_LINK};
    if (is_aarch64_stub(file, address))
        rule.frame_address = copy_expression(0, &stack_pointer, 1);
    else if (file->header.e_entry && address - file->header.e_entry < ENTRY_CODE_BYTES &&
             !elf_file_section(file, ".interp", NULL))
        rule.outermost = true;
    else
        return NULL;
    return g_memdup2(&rule, sizeof rule);
}

static struct frame_rule *find_rule(struct binary *binary, const struct elf_file *file, uint64_t address)
{
    struct frame_rule *rule = rule_in(binary->frame_rules->eh_frame, address);
    if (!rule && binary_dwarf(binary))
        rule = rule_in(dwarf_getcfi(binary_dwarf(binary)), address);
    return rule ?: implied_rule(file, address);
}

const struct frame_rule *binary_frame_rule(struct binary *binary, unsigned machine, uint64_t address)
{
    LOCK_UNTIL_RETURN(&binary->lock);
    const struct elf_file *image = binary->files.image, *file = image ?: binary->files.debug;
    if (!file || file->header.e_machine != machine)
        return NULL;
    if (!binary->frame_rules) {
        binary->frame_rules = g_new(struct frame_rules, 1);
        *binary->frame_rules =
            (struct frame_rules){image ? dwarf_getcfi_elf(image->elf) : NULL, TABLE_OF(struct known_rule)};
    }
    struct known_rule *known = table_entry(&binary->frame_rules->known, &address, sizeof address);
    if (!known->looked_up)
        *known = (struct known_rule){address, find_rule(binary, file, address), true};
    return known->rule;
}
