/* Symbols by address: add them all, sort once, then search. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct symbol {
    uint64_t address;
    uint64_t size;    /* 0: up to the next symbol; if there is none, one byte */
    const char *name; /* not copied; NULL only ends an unsized symbol before it */
    bool code;
    int rank; /* among aliases: sized, then highest rank, fewest leading underscores, longest name */
};

struct symbol_list;

struct symbol_list *symbol_list_new(void);
void symbol_list_free(struct symbol_list *list);
void symbol_list_add(struct symbol_list *list, const struct symbol *symbol);

/* A copy of `name` that lasts as long as the list. */
const char *symbol_list_keep(struct symbol_list *list, const char *name, size_t length);

/* Keeps the best of each set of aliases and gives every symbol a size. An unsized symbol inside a sized
 * one is a mere label, and is dropped. */
void symbol_list_sort(struct symbol_list *list);

size_t symbol_list_count(const struct symbol_list *list);

/* The innermost symbol that covers the address, or NULL. */
const struct symbol *symbol_list_find(const struct symbol_list *list, uint64_t address);
