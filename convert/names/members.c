#include "convert/names/members.h"

#include "convert/names/attributes.h"
#include "convert/names/dwarf_file.h"
#include "convert/names/expressions.h"

#include <dwarf.h>

/* False for a virtual base class, whose place is known only at run time. */
static bool member_offset(Dwarf_Die *member, Dwarf_Word *offset)
{
    Dwarf_Attribute location;
    *offset = 0;
    if (!dwarf_attr(member, DW_AT_data_member_location, &location))
        return true;
    /* libdw presents a plain number as this expression too. */
    const Dwarf_Op *op = expression_sole_operation(&location);
    if (!op || op->atom != DW_OP_plus_uconst)
        return false;
    *offset = op->number;
    return true;
}

/* Narrows a bit field's place from its storage unit to its own bytes. */
static void place_bits(Dwarf_Die *member, uint64_t bits, struct member_place *place)
{
    Dwarf_Word first = 0, unit = place->size;
    if (number_of(member, DW_AT_bit_offset, &first)) { /* the old form counts from the unit's top bit */
        number_of(member, DW_AT_byte_size, &unit);
        first = dwarf_file_is_big_endian(dwarf_cu_getdwarf(member->cu)) ? first : unit * 8 - first - bits;
    } else {
        number_of(member, DW_AT_data_bit_offset, &first);
    }
    place->offset += first / 8;
    place->size = (first % 8 + bits + 7) / 8;
}

bool is_data_member(Dwarf_Die *die)
{
    return dwarf_tag(die) == DW_TAG_member && !dwarf_hasattr(die, DW_AT_declaration); /* that is static */
}

bool member_has_storage(Dwarf_Die *die)
{
    return is_data_member(die) || dwarf_tag(die) == DW_TAG_inheritance;
}

bool member_place_of(Dwarf_Die *die, struct member_place *place)
{
    Dwarf_Word offset, bits;
    if (!member_has_storage(die) || !member_offset(die, &offset) || !type_of(die, &place->type))
        return false;
    place->offset = offset;
    place->size = type_size(&place->type);
    place->is_bit_field = number_of(die, DW_AT_bit_size, &bits);
    if (place->is_bit_field)
        place_bits(die, bits, place);
    return true;
}
