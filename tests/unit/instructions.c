/* Each case has an instruction, its encoding, and what Intel's or Arm's manual says that it does. */
#include "convert/names/code/instruction.h"

#include <elf.h>
#include <glib.h>
#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { ADDRESS = 0x10000, LONGEST = 15 };

static void add_register(GString *text, const char *before, unsigned machine, unsigned number)
{
    static const char *const named[] = {"rax", "rdx", "rcx", "rbx", "rsi", "rdi", "rbp", "rsp"};
    g_string_append(text, before);
    if (number == NO_REGISTER)
        g_string_append(text, "-");
    else if (machine == EM_X86_64 && number < G_N_ELEMENTS(named))
        g_string_append(text, named[number]);
    else if (number == 31)
        g_string_append(text, "sp");
    else
        g_string_append_printf(text, "%c%u", machine == EM_X86_64 ? 'r' : 'x', number);
}

static void add_operand(GString *text, unsigned machine, const struct instruction *it)
{
    static const char *const effects[] = {"", "address ", "load ", "store ", "add ", "select "};
    if (!it->effect && it->base == NO_REGISTER && it->index == NO_REGISTER && !it->displacement)
        return;
    g_string_append_printf(text, ", %s", effects[it->effect]);
    if (it->values[0] != NO_REGISTER || it->values[1] != NO_REGISTER) {
        add_register(text, "", machine, it->values[0]);
        if (it->values[1] != NO_REGISTER)
            add_register(text, " ", machine, it->values[1]);
        g_string_append(text, " = ");
    }
    g_string_append(text, "[");
    if (it->base != NO_REGISTER)
        add_register(text, "", machine, it->base);
    if (it->index != NO_REGISTER) {
        add_register(text, "+", machine, it->index);
        g_string_append_printf(text, "*%u", it->scale);
    }
    if (it->displacement)
        g_string_append_printf(text, "%+" PRId64, it->displacement);
    g_string_append(text, "]");
}

/* Every part that is not empty, each after a comma. */
static void describe(GString *text, unsigned machine, const struct instruction *it)
{
    static const char *const flows[] = {"next", "jump", "branch", "call"};
    if (it->flow == FLOW_STOP)
        g_string_append(text, ", stop");
    else if (it->flow != FLOW_NEXT || it->target)
        g_string_append_printf(text, ", %s %#" PRIx64, flows[it->flow], it->target);
    add_operand(text, machine, it);
    if (it->step)
        g_string_append_printf(text, ", step %" PRId64, it->step);
    g_string_append(text, it->opaque ? ", opaque" : "");
    if (it->reads || it->writes || it->width)
        g_string_append_printf(text, ",%s%s %u", it->reads ? " reads" : "", it->writes ? " writes" : "",
                               it->width);
    g_string_append(text, it->atomic ? ", atomic" : "");
    g_string_append(text, it->padding ? ", padding" : "");
    g_string_append(text, it->written ? ", sets" : "");
    for (unsigned number = 0; number < REGISTERS; number++)
        if (it->written >> number & 1)
            add_register(text, " ", machine, number);
}

static void check(unsigned machine, const char *source, const uint8_t *code, size_t size, const char *meaning)
{
    const struct architecture *architecture = architecture_of(machine);
    struct instruction it;
    if (architecture->decode(code, size - 1, ADDRESS, &it))
        fail_msg("%s is decoded without its last byte", source);
    if (!architecture->decode(code, size, ADDRESS, &it) || it.length != size || it.address != ADDRESS)
        fail_msg("%s is not decoded whole", source);
    g_autoptr(GString) text = g_string_new("");
    describe(text, machine, &it);
    const char *found = text->len ? text->str + 2 : "";
    if (!g_str_equal(found, meaning))
        fail_msg("%s gives \"%s\", not \"%s\"", source, found, meaning);
}

static void x86(const char *source, const char *hex, const char *meaning)
{
#ifndef HAVE_ZYDIS
    skip();
#endif
    uint8_t code[LONGEST];
    size_t size = 0;
    for (; *hex; hex += 2)
        code[size++] = g_ascii_xdigit_value(hex[0]) * 16 + g_ascii_xdigit_value(hex[1]);
    check(EM_X86_64, source, code, size, meaning);
}

static void a64(const char *source, uint32_t word, const char *meaning)
{
    const uint8_t code[] = {word, word >> 8, word >> 16, word >> 24};
    check(EM_AARCH64, source, code, sizeof code, meaning);
}

static void x86_moves_and_sums(G_GNUC_UNUSED void **state)
{
    x86("mov rax, rdi", "4889f8", "address rax = [rdi], sets rax");
    x86("mov r15, r8", "4d89c7", "address r15 = [r8], sets r15");
    x86("mov eax, edi", "89f8", "sets rax");
    x86("mov ah, 1", "b401", "sets rax");
    x86("mov edx, 0x80001000", "ba00100080", "address rdx = [+2147487744], sets rdx");
    x86("mov rcx, -2", "48c7c1feffffff", "address rcx = [-2], sets rcx");
    x86("lea rsi, [rbx+rcx*8-16]", "488d74cbf0", "address rsi = [rbx+rcx*8-16], sets rsi");
    x86("lea rsi, [rip+9]", "488d3509000000", "address rsi = [+65552], sets rsi");
    x86("lea esi, [rbx+1]", "8d7301", "[rbx+1], sets rsi");
    x86("add rbx, rbp", "4801eb", "address rbx = [rbx+rbp*1], sets rbx");
    x86("sub rbx, rbp", "4829eb", "address rbx = [rbx+rbp*0], sets rbx");
    x86("sub rsp, 24", "4883ec18", "address rsp = [rsp-24], sets rsp");
    x86("sub rax, -128", "4883e880", "address rax = [rax+128], sets rax");
    x86("add eax, 1", "83c001", "sets rax");
    x86("inc r9", "49ffc1", "address r9 = [r9+1], sets r9");
    x86("dec r9", "49ffc9", "address r9 = [r9-1], sets r9");
    x86("cmove rax, rdx", "480f44c2", "select rax = [rax+rdx*0], sets rax");
    x86("cmove eax, edx", "0f44c2", "sets rax");
    x86("cmp rax, rdx", "4839d0", "");
    x86("xchg rbx, rcx", "4887cb", "sets rcx rbx");
    x86("div rsi", "48f7f6", "sets rax rdx");
    x86("cpuid", "0fa2", "sets rax rdx rcx rbx");
    x86("syscall", "0f05", "sets rax rcx r11");
}

static void x86_loads_and_stores(G_GNUC_UNUSED void **state)
{
    x86("mov rax, [rdi+8]", "488b4708", "load rax = [rdi+8], reads 8, sets rax");
    x86("mov eax, [rdi+rsi*4]", "8b04b7", "[rdi+rsi*4], reads 4, sets rax");
    x86("movzx eax, byte ptr [r13]", "410fb64500", "[r13], reads 1, sets rax");
    x86("mov rax, [rip+9]", "488b0509000000", "load rax = [+65552], reads 8, sets rax");
    x86("mov rax, fs:[40]", "64488b042528000000", "load rax = [+40], opaque, reads 8, sets rax");
    x86("mov [rbx], rcx", "48890b", "store rcx = [rbx], writes 8");
    x86("mov [rbx], ecx", "890b", "store [rbx], writes 4");
    x86("mov word ptr [rbx], 7", "66c7030700", "store [rbx], writes 2");
    x86("movups [rbx+16], xmm0", "0f114310", "store [rbx+16], writes 16");
    x86("vmovdqu64 zmm0, [rax+128]", "62f1fe486f4002", "[rax+128], reads 64");
    x86("vmovdqu8 [rax]{k1}, ymm16", "62e17f297f00", "store [rax], writes 0");
    x86("add rax, [rbx]", "480303", "add rax = [rbx], reads 8, sets rax");
    x86("sub rax, [rbx]", "482b03", "[rbx], reads 8, sets rax");
    x86("add [rbx], rax", "480103", "[rbx], reads writes 8");
    x86("cmp dword ptr [rbx], 0", "833b00", "[rbx], reads 4");
    x86("push rbp", "55", "store rbp = [rsp-8], step -8, writes 8, sets rsp");
    x86("push 1", "6a01", "store [rsp-8], step -8, writes 8, sets rsp");
    x86("push qword ptr [rax]", "ff30", "store [rsp-8], step -8, opaque, reads writes 8, sets rsp");
    x86("pop r12", "415c", "load r12 = [rsp], step 8, reads 8, sets rsp r12");
    x86("leave", "c9", "load rbp = [rbp], reads 8, sets rbp rsp");
    x86("rep stosq", "f348ab", "store [rdi], writes 0, sets rcx rdi");
    x86("scasb", "ae", "[rdi], reads 1, sets rdi");
    x86("vpgatherdd ymm0, [rax+ymm1*4], ymm2", "c4e26d900488", "[rax], opaque, reads 4");
    x86("prefetcht0 [rax]", "0f1808", "[rax]");
    x86("prefetchw [rax]", "0f0d08", "[rax]");
    x86("bndstx [rax], bnd0", "0f1b00", "[rax]");
}

static void x86_atomics(G_GNUC_UNUSED void **state)
{
    x86("lock xadd [rdi], rax", "f0480fc107", "[rdi], reads writes 8, atomic, sets rax");
    x86("lock cmpxchg [rdi], edx", "f00fb117", "[rdi], reads writes 4, atomic, sets rax");
    x86("lock cmpxchg16b [rdi]", "f0480fc70f", "[rdi], reads writes 16, atomic, sets rax rdx");
    x86("lock bts [rdi], rax", "f0480fab07", "[rdi], opaque, reads writes 8, atomic");
    x86("xchg [rdi], esi", "8737", "[rdi], reads writes 4, atomic, sets rsi");
}

static void x86_flow(G_GNUC_UNUSED void **state)
{
    x86("jmp .-16", "ebee", "jump 0xfff0");
    x86("jne .+0x200", "0f85fa010000", "branch 0x10200");
    x86("call .+0x200", "e8fb010000", "call 0x10200");
    x86("jmp rax", "ffe0", "jump 0");
    x86("jmp [rax*8+64]", "ff24c540000000", "jump 0, [+rax*8+64], reads 8");
    x86("call [rax+16]", "ff5010", "call 0, [rax+16], reads 8");
    x86("ret", "c3", "stop, sets rsp");
    x86("ud2", "0f0b", "stop");
    x86("int3", "cc", "stop, padding");
    x86("nop dword ptr [rax+rax]", "0f1f0400", "padding");
    x86("xchg ax, ax", "6690", "padding");
    x86("endbr64", "f30f1efa", "");
}

static void aarch64_moves_and_sums(G_GNUC_UNUSED void **state)
{
    a64("mov x0, x19", 0xaa1303e0, "address x0 = [x19], sets x0");
    a64("mov w0, w19", 0x2a1303e0, "sets x0");
    a64("mov x29, sp", 0x910003fd, "address x29 = [sp], sets x29");
    a64("mov x1, #0x50000", 0xd2a000a1, "address x1 = [+327680], sets x1");
    a64("mov x1, #-3", 0x92800041, "address x1 = [-3], sets x1");
    a64("mov w1, #-1", 0x12800001, "address x1 = [+4294967295], sets x1");
    a64("mov w1, #0x0ff00ff0", 0x320c9fe1, "address x1 = [+267390960], sets x1");
    a64("movk x1, #1, lsl #16", 0xf2a00021, "sets x1");
    a64("adr x2, .-3", 0x30ffffe2, "address x2 = [+65533], sets x2");
    a64("sub sp, sp, #1, lsl #12", 0xd14007ff, "address sp = [sp-4096], sets sp");
    a64("subs x0, x1, #8", 0xf1002020, "address x0 = [x1-8], sets x0");
    a64("add x0, x1, x2", 0x8b020020, "address x0 = [x1+x2*1], sets x0");
    a64("add x0, x1, x2, lsl #4", 0x8b021020, "address x0 = [x1+x2*16], sets x0");
    a64("add x0, x1, x2, lsl #8", 0x8b022020, "address x0 = [x1+x2*0], sets x0");
    a64("add x0, x1, x2, lsr #1", 0x8b420420, "address x0 = [x1+x2*0], sets x0");
    a64("add x0, x1, w2, sxtw", 0x8b22c020, "address x0 = [x1+x2*0], sets x0");
    a64("add x0, sp, w2, uxtw #3", 0x8b224fe0, "address x0 = [sp+x2*8], sets x0");
    a64("sub sp, sp, x2", 0xcb2263ff, "address sp = [sp+x2*0], sets sp");
    a64("madd x0, x1, x2, x3", 0x9b020c20, "address x0 = [x3+x1*0], sets x0");
    a64("smaddl x0, w1, w2, x3", 0x9b220c20, "address x0 = [x3+x1*0], sets x0");
    a64("umaddl x0, w1, w2, x3", 0x9ba20c20, "address x0 = [x3+x1*0], sets x0");
    a64("mul x0, x1, x2", 0x9b027c20, "sets x0");
    a64("neg x0, x1", 0xcb0103e0, "sets x0");
    a64("csel x0, x1, x2, eq", 0x9a820020, "select x0 = [x1+x2*0], sets x0");
    a64("csinc x0, x1, x2, eq", 0x9a820420, "sets x0");
}

static void aarch64_written_registers(G_GNUC_UNUSED void **state)
{
    a64("cmp x0, #1", 0xf100041f, "");
    a64("cmp sp, x1", 0xeb2163ff, "");
    a64("tst x0, #1", 0xf240001f, "");
    a64("ccmp x0, x1, #4, ne", 0xfa411004, "");
    a64("and sp, x0, #-16", 0x927cec1f, "sets sp");
    a64("fmov x3, d0", 0x9e660003, "sets x3");
    a64("fmov d3, x0", 0x9e670003, "");
    a64("fcvtzs w3, s0, #2", 0x1e18f803, "sets x3");
    a64("umov w3, v0.b[1]", 0x0e033c03, "sets x3");
    a64("dup v3.4s, w0", 0x4e040c03, "");
    a64("mrs x3, tpidr_el0", 0xd53bd043, "sets x3");
    a64("msr tpidr_el0, x3", 0xd51bd043, "");
    a64("cntb x3", 0x0420e3e3, "sets x3");
    a64("addvl sp, sp, #-1", 0x043f57ff, "sets sp");
    a64("svc #0", 0xd4000001, "sets x0");
}

static void aarch64_loads_and_stores(G_GNUC_UNUSED void **state)
{
    a64("ldr x0, [x1, #32760]", 0xf97ffc20, "load x0 = [x1+32760], reads 8, sets x0");
    a64("ldrsw x0, [x1, #4]", 0xb9800420, "[x1+4], reads 4, sets x0");
    a64("ldurh w0, [x1, #-2]", 0x785fe020, "[x1-2], reads 2, sets x0");
    a64("ldr x0, [x1], #8", 0xf8408420, "load x0 = [x1], step 8, reads 8, sets x0 x1");
    a64("strb w0, [x1, #-1]!", 0x381ffc20, "store [x1-1], step -1, writes 1, sets x1");
    a64("str xzr, [sp]", 0xf90003ff, "store [sp], writes 8");
    a64("str x0, [x1, x2, lsl #3]", 0xf8227820, "store x0 = [x1+x2*8], writes 8");
    a64("ldrb w0, [x1, x2]", 0x38626820, "[x1+x2*1], reads 1, sets x0");
    a64("ldrb w0, [x1, w2, uxtw]", 0x38624820, "[x1+x2*0], reads 1, sets x0");
    a64("ldr q0, [x1, #32]", 0x3dc00820, "[x1+32], reads 16");
    a64("str d0, [x1]", 0xfd000020, "store [x1], writes 8");
    a64("ldr x0, .-8", 0x58ffffc0, "load x0 = [+65528], reads 8, sets x0");
    a64("stp x29, x30, [sp, #-32]!", 0xa9be7bfd, "store x29 x30 = [sp-32], step -32, writes 16, sets sp");
    a64("ldp x29, x30, [sp], #32", 0xa8c27bfd, "load x29 x30 = [sp], step 32, reads 16, sets x29 x30 sp");
    a64("stp xzr, x1, [x0]", 0xa900041f, "store - x1 = [x0], writes 16");
    a64("ldpsw x0, x1, [x2, #8]", 0x69410440, "[x2+8], reads 8, sets x0 x1");
    a64("stp q0, q1, [x2, #64]", 0xad020440, "store [x2+64], writes 32");
    a64("ld3 {v0.8b-v2.8b}, [x0], #24", 0x0cdf4000, "[x0], step 24, reads 24, sets x0");
    a64("st1 {v0.d}[1], [x0], x1", 0x4d818400, "store [x0], writes 8, sets x0");
    a64("ld2r {v0.4s, v1.4s}, [x0]", 0x4d60c800, "[x0], reads 8");
    a64("ldraa x0, [x1, #-8]!", 0xf87ffc20, "load x0 = [x1-8], step -8, reads 8, sets x0 x1");
    a64("prfm pldl1keep, [x1, #64]", 0xf9802020, "[x1+64]");
    a64("ld1b {z0.b}, p0/z, [x1]", 0xa400a020, "opaque, reads 0");
    a64("st1d {z0.d}, p0, [x1, z1.d]", 0xe581a020, "opaque, writes 0");
    a64("prfb pldl1keep, p0, [x1]", 0x85c00020, "");
    a64("dc zva, x3", 0xd50b7423, "[x3], opaque, writes 0");
    a64("cpyfp [x0]!, [x1]!, x2!", 0x19010440, "[x0], opaque, reads writes 0, sets x0 x1 x2");
}

static void aarch64_atomics(G_GNUC_UNUSED void **state)
{
    a64("ldar x0, [x1]", 0xc8dffc20, "load x0 = [x1], reads 8, sets x0");
    a64("ldapr w0, [x1]", 0xb8bfc020, "[x1], reads 4, sets x0");
    a64("stlr x0, [x1]", 0xc89ffc20, "store x0 = [x1], writes 8");
    a64("stlur w0, [x1, #-4]", 0x991fc020, "store [x1-4], writes 4");
    a64("ldaxr w0, [x1]", 0x885ffc20, "[x1], reads 4, atomic, sets x0");
    a64("stlxr w2, x0, [x1]", 0xc802fc20, "store x0 = [x1], writes 8, atomic, sets x2");
    a64("ldxp x0, x2, [x1]", 0xc87f0820, "load x0 x2 = [x1], reads 16, atomic, sets x0 x2");
    a64("ldaddal x0, x2, [x1]", 0xf8e00022, "[x1], reads writes 8, atomic, sets x2");
    a64("staddh w0, [x1]", 0x7820003f, "[x1], reads writes 2, atomic");
    a64("swpb w0, w2, [x1]", 0x38208022, "[x1], reads writes 1, atomic, sets x2");
    a64("casal w0, w2, [x1]", 0x88e0fc22, "[x1], reads writes 4, atomic, sets x0");
    a64("casp x2, x3, x4, x5, [x1]", 0x48227c24, "[x1], reads writes 16, atomic, sets x2 x3");
}

static void aarch64_flow(G_GNUC_UNUSED void **state)
{
    a64("b .-16", 0x17fffffc, "jump 0xfff0");
    a64("bl .+0x200", 0x94000080, "call 0x10200, sets x30");
    a64("b.ne .-4", 0x54ffffe1, "branch 0xfffc");
    a64("cbz x0, .+8", 0xb4000040, "branch 0x10008");
    a64("tbnz x0, #63, .-8", 0xb7ffffc0, "branch 0xfff8");
    a64("br x16", 0xd61f0200, "jump 0");
    a64("braa x16, x17", 0xd71f0a11, "jump 0");
    a64("blr x1", 0xd63f0020, "call 0, sets x30");
    a64("blraaz x1", 0xd63f083f, "call 0, sets x30");
    a64("ret", 0xd65f03c0, "stop");
    a64("retaa", 0xd65f0bff, "stop");
    a64("brk #1000", 0xd4207d00, "stop");
    a64("udf #0", 0x00000000, "stop, padding");
    a64("nop", 0xd503201f, "padding");
    a64("bti c", 0xd503245f, "");
    a64("paciasp", 0xd503233f, "");
}

static void adrp_counts_from_its_page(G_GNUC_UNUSED void **state)
{
    const uint8_t one_page_back[] = {0xe0, 0xff, 0xff, 0xf0};
    struct instruction it;
    assert_true(architecture_of(EM_AARCH64)->decode(one_page_back, 4, 0x5678, &it));
    assert_int_equal(it.effect, EFFECT_ADDRESS);
    assert_int_equal(it.base, NO_REGISTER);
    assert_int_equal(it.displacement, 0x4000);
}

static void other_code_is_refused(G_GNUC_UNUSED void **state)
{
    const uint8_t unallocated[] = {0, 0, 0, 0x02};
    struct instruction it;
#ifdef HAVE_ZYDIS
    const uint8_t push_es[] = {0x06};
    assert_false(architecture_of(EM_X86_64)->decode(push_es, sizeof push_es, ADDRESS, &it));
#else
    assert_null(architecture_of(EM_X86_64));
#endif
    assert_false(architecture_of(EM_AARCH64)->decode(unallocated, sizeof unallocated, ADDRESS, &it));
    assert_null(architecture_of(EM_386));
    assert_null(architecture_of(EM_S390));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(x86_moves_and_sums),
        cmocka_unit_test(x86_loads_and_stores),
        cmocka_unit_test(x86_atomics),
        cmocka_unit_test(x86_flow),
        cmocka_unit_test(aarch64_moves_and_sums),
        cmocka_unit_test(aarch64_written_registers),
        cmocka_unit_test(aarch64_loads_and_stores),
        cmocka_unit_test(aarch64_atomics),
        cmocka_unit_test(aarch64_flow),
        cmocka_unit_test(adrp_counts_from_its_page),
        cmocka_unit_test(other_code_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
