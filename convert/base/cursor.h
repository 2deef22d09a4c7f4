/* Bounds-checked reading of bytes in either order. A read past the end gives zero and sets
 * `overrun`, so a parser reads all its fields and checks once. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

struct cursor {
    const uint8_t *at;
    size_t left;
    bool big_endian;
    bool overrun;
};

/* The next n bytes, or NULL. */
static inline const uint8_t *cursor_bytes(struct cursor *c, uint64_t n)
{
    if (G_UNLIKELY(n > c->left)) {
        c->overrun = true;
        c->left = 0;
        return NULL;
    }
    const uint8_t *bytes = c->at;
    c->at += n;
    c->left -= n;
    return bytes;
}

/* Whether `count` items of at least `size` bytes can remain. If not, that is an overrun. */
static inline bool cursor_holds(struct cursor *c, uint64_t count, size_t size)
{
    if (count > c->left / size)
        cursor_bytes(c, UINT64_MAX);
    return !c->overrun;
}

/* Splits off the next n bytes. */
static inline struct cursor cursor_take(struct cursor *c, uint64_t n)
{
    const uint8_t *bytes = cursor_bytes(c, n);
    return (struct cursor){bytes ? bytes : c->at, bytes ? n : 0, c->big_endian, c->overrun};
}

/* Splits off an array, whatever count the input claims. */
static inline struct cursor cursor_array(struct cursor *c, uint64_t count, size_t size)
{
    return cursor_take(c, cursor_holds(c, count, size) ? count * size : 0);
}

/* A copy of the cursor, n bytes further on. */
static inline struct cursor cursor_after(struct cursor c, uint64_t n)
{
    cursor_bytes(&c, n);
    return c;
}

static inline void cursor_copy(struct cursor *c, void *out, size_t n)
{
    const uint8_t *bytes = cursor_bytes(c, n);
    if (bytes)
        memcpy(out, bytes, n);
}

static inline uint8_t cursor_u8(struct cursor *c)
{
    uint8_t value = 0;
    cursor_copy(c, &value, sizeof value);
    return value;
}

static inline uint16_t cursor_u16(struct cursor *c)
{
    uint16_t value = 0;
    cursor_copy(c, &value, sizeof value);
    return c->big_endian ? GUINT16_FROM_BE(value) : GUINT16_FROM_LE(value);
}

static inline uint32_t cursor_u32(struct cursor *c)
{
    uint32_t value = 0;
    cursor_copy(c, &value, sizeof value);
    return c->big_endian ? GUINT32_FROM_BE(value) : GUINT32_FROM_LE(value);
}

static inline uint64_t cursor_u64(struct cursor *c)
{
    uint64_t value = 0;
    cursor_copy(c, &value, sizeof value);
    return c->big_endian ? GUINT64_FROM_BE(value) : GUINT64_FROM_LE(value);
}

/* Seven bits to a byte, the lowest first, as in DWARF. Sets *bits to how many there were. */
static inline uint64_t cursor_leb128_bits(struct cursor *c, unsigned *bits)
{
    uint64_t value = 0;
    uint8_t byte = 0x80;
    for (*bits = 0; byte & 0x80; *bits = MIN(*bits + 7, 64)) {
        byte = cursor_u8(c);
        value |= *bits < 64 ? (uint64_t)(byte & 0x7f) << *bits : 0;
    }
    return value;
}

static inline uint64_t cursor_uleb128(struct cursor *c)
{
    return cursor_leb128_bits(c, &(unsigned){0});
}

static inline int64_t cursor_sleb128(struct cursor *c)
{
    unsigned bits;
    uint64_t value = cursor_leb128_bits(c, &bits), sign = UINT64_C(1) << (bits - 1);
    return (int64_t)((value ^ sign) - sign);
}

/* The text up to the next NUL, where it is; or NULL. */
static inline const char *cursor_string(struct cursor *c)
{
    return (const char *)cursor_bytes(c, strnlen((const char *)c->at, c->left) + 1);
}

/* A copy of the text in the next n bytes, up to the first NUL. */
static inline char *cursor_text(struct cursor *c, uint64_t n)
{
    struct cursor text = cursor_take(c, n);
    return text.left ? g_strndup((const char *)text.at, text.left) : g_strdup("");
}
