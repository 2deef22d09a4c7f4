#include "convert/names/entry_tree.h"

struct parent {
    uint64_t entry; /* its address, which is the key */
    uint32_t first_child, child_count;
    bool corrupt;
};

void entry_tree_init(struct entry_tree *tree)
{
    *tree = (struct entry_tree){TABLE_OF(struct parent), TABLE_OF(uint32_t)};
}

void entry_tree_free(struct entry_tree *tree)
{
    table_free(&tree->parents);
    table_free(&tree->children);
}

static uint32_t distance(const Dwarf_Die *entry, const void *place)
{
    return (uint32_t)MIN((uintptr_t)place - (uintptr_t)entry->addr, UINT32_MAX);
}

static const struct parent *list_children(struct entry_tree *tree, Dwarf_Die *entry)
{
    struct parent *parent =
        table_entry(&tree->parents, &(uint64_t){(uintptr_t)entry->addr}, sizeof(uint64_t));
    if (parent->first_child)
        return parent;
    parent->first_child = tree->children.count + 1;
    Dwarf_Die child;
    int end = dwarf_child(entry, &child);
    for (; !end && distance(entry, child.addr) < UINT32_MAX; end = dwarf_siblingof(&child, &child)) {
        TABLE_ADD(&tree->children, (uint32_t){distance(entry, child.addr)});
        parent->child_count++;
    }
    parent->corrupt = end < 0;
    return parent;
}

static int compare_with_place(const void *child, const void *place)
{
    return *(const uint32_t *)child <= *(const uint32_t *)place ? -1 : 1;
}

bool entry_tree_descend(struct entry_tree *tree, Dwarf_Die *entry, const void *place, bool *corrupt)
{
    const struct parent *parent = list_children(tree, entry);
    if (corrupt && parent->corrupt)
        *corrupt = true;
    if (!parent->child_count)
        return false;
    const uint32_t *children = table_at(&tree->children, parent->first_child);
    uint32_t before = table_count_before(&TABLE_OVER(children, parent->child_count),
                                         &(uint32_t){distance(entry, place)}, compare_with_place);
    if (before)
        *entry = (Dwarf_Die){.addr = (char *)entry->addr + children[before - 1], .cu = entry->cu};
    return before;
}
