/* Finds the DWARF entries that surround a place in a unit. Entries do not know their parents, and a unit of
 * C++ can have a million, so this goes down from the unit and lists only the children of those on the way. */
#pragma once

#include "convert/base/table.h"

#include <elfutils/libdw.h>

struct entry_tree {
    struct table parents;
    struct table children; /* each one's distance from its parent, in bytes */
};

void entry_tree_init(struct entry_tree *tree);
void entry_tree_free(struct entry_tree *tree);

/* Moves `entry` to the last of its children that starts at or before `place`. False if there is none. Sets
 * *corrupt, unless that is NULL, if its children cannot all be read. */
bool entry_tree_descend(struct entry_tree *tree, Dwarf_Die *entry, const void *place, bool *corrupt);
