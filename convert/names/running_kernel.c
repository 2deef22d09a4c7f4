#include "convert/names/running_kernel.h"

#include "convert/base/cursor.h"
#include "convert/names/elf_file.h"
#include "convert/names/symbol_text.h"

static struct cursor take_padded(struct cursor *c, uint32_t size)
{
    struct cursor field = cursor_take(c, size);
    cursor_bytes(c, -size % 4);
    return field;
}

/* These files are bare ELF notes, which libelf reads only as part of an ELF file. */
struct build_id running_build_id(const char *module)
{
    g_autofree char *path = module[0] ? g_strdup_printf("/sys/module/%s/notes/.note.gnu.build-id", module)
                                      : g_strdup("/sys/kernel/notes");
    g_autoptr(GString) notes = symbol_text_load(path, NULL);
    if (!notes)
        return (struct build_id){0};
    struct cursor c = {(const uint8_t *)notes->str, notes->len, .big_endian = G_BYTE_ORDER == G_BIG_ENDIAN};
    while (c.left) {
        uint32_t owner_size = cursor_u32(&c), size = cursor_u32(&c), type = cursor_u32(&c);
        struct cursor owner = take_padded(&c, owner_size), content = take_padded(&c, size);
        if (type == NT_GNU_BUILD_ID && owner.left == sizeof ELF_NOTE_GNU &&
            memcmp(owner.at, ELF_NOTE_GNU, owner.left) == 0)
            return build_id_of(content.at, content.left);
    }
    return (struct build_id){0};
}
