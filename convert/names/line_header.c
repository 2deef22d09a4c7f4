#include "convert/names/line_header.h"

#include "convert/names/dwarf_file.h"

#include <dwarf.h>

/* A folder or a file. */
struct listed {
    const char *name;
    uint64_t folder; /* its number */
    char *path;      /* made when it is first asked for */
};

struct header_reader {
    struct cursor bytes;
    const struct line_sections *sections;
    bool long_offsets;
};

struct line_sections line_sections_of(Dwarf *dwarf)
{
    return (struct line_sections){dwarf_file_section(dwarf, "debug_line"),
                                  dwarf_file_section(dwarf, "debug_str"),
                                  dwarf_file_section(dwarf, "debug_line_str")};
}

static uint64_t take_offset(struct header_reader *reader)
{
    return reader->long_offsets ? cursor_u64(&reader->bytes) : cursor_u32(&reader->bytes);
}

static const char *take_string_in(struct header_reader *reader, struct cursor section)
{
    section = cursor_after(section, take_offset(reader));
    const char *text = cursor_string(&section);
    reader->bytes.overrun |= section.overrun;
    return text;
}

/* Gives text as the name, and a number as the folder. Any other form than these makes the header unreadable.
 */
static struct listed take_value(struct header_reader *reader, uint64_t form)
{
    struct cursor *bytes = &reader->bytes;
    switch (form) {
    case DW_FORM_string:
        return (struct listed){.name = cursor_string(bytes)};
    case DW_FORM_line_strp:
        return (struct listed){.name = take_string_in(reader, reader->sections->line_strings)};
    case DW_FORM_strp:
        return (struct listed){.name = take_string_in(reader, reader->sections->strings)};
    case DW_FORM_udata:
        return (struct listed){.folder = cursor_uleb128(bytes)};
    case DW_FORM_data1:
        return (struct listed){.folder = cursor_u8(bytes)};
    case DW_FORM_data2:
        return (struct listed){.folder = cursor_u16(bytes)};
    case DW_FORM_data4:
        return (struct listed){.folder = cursor_u32(bytes)};
    case DW_FORM_data8:
        return (struct listed){.folder = cursor_u64(bytes)};
    case DW_FORM_data16:
        cursor_bytes(bytes, 16);
        break;
    case DW_FORM_block:
        cursor_bytes(bytes, cursor_uleb128(bytes));
        break;
    default:
        bytes->overrun = true;
    }
    return (struct listed){0};
}

/* From version 5, a list begins by saying what each of its entries holds, and in which forms. */
static void take_described_list(struct header_reader *reader, struct table *list)
{
    struct cursor *bytes = &reader->bytes;
    struct {
        uint64_t content, form;
    } fields[UINT8_MAX];
    uint8_t field_count = cursor_u8(bytes);
    for (uint8_t i = 0; i < field_count; i++) {
        fields[i].content = cursor_uleb128(bytes);
        fields[i].form = cursor_uleb128(bytes);
    }
    for (uint64_t left = cursor_uleb128(bytes); left && cursor_holds(bytes, left, 1); left--) {
        struct listed *entry = table_append(list);
        for (uint8_t i = 0; i < field_count; i++) {
            struct listed value = take_value(reader, fields[i].form);
            if (fields[i].content == DW_LNCT_path)
                entry->name = value.name;
            else if (fields[i].content == DW_LNCT_directory_index)
                entry->folder = value.folder;
        }
    }
}

/* Before version 5, each list ends with an empty name, and leaves out its entry 0. */
static void take_plain_lists(struct cursor *bytes, struct line_header *header)
{
    TABLE_ADD(&header->folders, (struct listed){.name = header->unit_folder});
    for (const char *name; (name = cursor_string(bytes)) && *name;)
        TABLE_ADD(&header->folders, (struct listed){.name = name});
    table_append(&header->files);
    for (const char *name; (name = cursor_string(bytes)) && *name;) {
        TABLE_ADD(&header->files, (struct listed){.name = name, .folder = cursor_uleb128(bytes)});
        cursor_uleb128(bytes); /* the file's time */
        cursor_uleb128(bytes); /* and size */
    }
}

/* A table for several operations in an instruction, as Itanium had, counts as corrupt. */
static bool take_header(struct header_reader *reader, struct line_header *header)
{
    struct cursor *bytes = &reader->bytes;
    uint64_t length = cursor_u32(bytes);
    reader->long_offsets = length == UINT32_MAX;
    *bytes = cursor_take(bytes, reader->long_offsets ? cursor_u64(bytes) : length);
    uint16_t version = cursor_u16(bytes);
    if (version >= 5)
        cursor_bytes(bytes, 2); /* the sizes of an address and of a segment */
    uint64_t header_length = take_offset(reader);
    header->program = *bytes;
    *bytes = cursor_take(&header->program, header_length);
    header->instruction_size = cursor_u8(bytes);
    uint8_t operations_in_an_instruction = version >= 4 ? cursor_u8(bytes) : 1;
    cursor_u8(bytes); /* whether rows begin as statements */
    header->line_base = (int8_t)cursor_u8(bytes);
    header->line_range = cursor_u8(bytes);
    header->first_special_opcode = cursor_u8(bytes);
    if (version < 2 || version > 5 || operations_in_an_instruction > 1 || !header->line_range ||
        !header->first_special_opcode)
        return false;
    header->operand_counts = cursor_bytes(bytes, header->first_special_opcode - 1U);
    if (version >= 5) {
        take_described_list(reader, &header->folders);
        take_described_list(reader, &header->files);
    } else {
        take_plain_lists(bytes, header);
    }
    return !bytes->overrun;
}

void line_header_read(struct line_header *header, const struct line_sections *sections, Dwarf_Die *unit)
{
    Dwarf_Attribute attribute;
    Dwarf_Word offset;
    *header =
        (struct line_header){.unit_folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute)),
                             .folders = TABLE_OF(struct listed),
                             .files = TABLE_OF(struct listed)};
    if (!dwarf_attr(unit, DW_AT_stmt_list, &attribute))
        return;
    if (dwarf_formudata(&attribute, &offset) == 0 &&
        take_header(&(struct header_reader){cursor_after(sections->lines, offset), sections, false}, header))
        return;
    line_header_free(header);
    *header = (struct line_header){.corrupt = true};
}

void line_header_free(struct line_header *header)
{
    TABLE_FOREACH (struct listed, file, &header->files)
        g_free(file->path);
    table_free(&header->folders);
    table_free(&header->files);
}

static struct listed *numbered(const struct table *list, uint64_t number)
{
    return number < list->count ? table_at(list, (uint32_t)number + 1) : NULL;
}

char *line_header_listed_path(const struct line_header *header, uint64_t file)
{
    const struct listed *entry = numbered(&header->files, file);
    if (!entry || !entry->name)
        return NULL;
    const struct listed *folder = entry->name[0] == '/' ? NULL : numbered(&header->folders, entry->folder);
    return folder && folder->name ? g_strconcat(folder->name, "/", entry->name, NULL) : g_strdup(entry->name);
}

/* The unit's folder may be relative too, and then is already before the files that are directly in it. */
static char *make_whole(const char *path, const char *base)
{
    bool is_whole = path[0] == '/' || !base || (g_str_has_prefix(path, base) && path[strlen(base)] == '/');
    g_autofree char *whole = is_whole ? NULL : g_build_filename(base, path, NULL);
    return g_utf8_make_valid(whole ?: path, -1);
}

const char *line_header_path(struct line_header *header, uint64_t file)
{
    struct listed *entry = numbered(&header->files, file);
    if (entry && entry->name && !entry->path) {
        g_autofree char *listed = line_header_listed_path(header, file);
        entry->path = make_whole(listed, header->unit_folder);
    }
    return entry ? entry->path : NULL;
}
