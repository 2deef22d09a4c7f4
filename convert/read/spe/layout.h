/* A core writes each kind of operation with the same packets in the same places. So once a record has been
 * parsed, the next ones like it are recognized by their headers, all at once, and need no parsing. */
#pragma once

#include "convert/read/spe/fields.h"

enum { LAYOUT_WORDS = 8, LAYOUT_BYTES = 8 * LAYOUT_WORDS, LAYOUTS_KEPT = 8 };

/* How many bytes must be at hand to try a layout: the last payload is fetched as a whole word. */
enum { LAYOUT_REACH = LAYOUT_BYTES + 8 };

/* What parsing a record finds besides its fields. */
struct spe_parse {
    uint32_t size, unknown_packets;
};

struct spe_layout {
    uint64_t headers[LAYOUT_WORDS];  /* the record's bytes, with zeros for its payloads */
    uint64_t compared[LAYOUT_WORDS]; /* all ones at its headers and padding */
    uint64_t payload_bits[SPE_FIELDS];
    uint8_t payload_at[SPE_FIELDS];
    uint16_t op_class; /* as in FIELD_OP */
    uint32_t present;
    struct spe_parse parse;
};

/* All zero has none. */
struct spe_layouts {
    struct spe_layout known[LAYOUTS_KEPT];
    unsigned learnt;
};

/* Keeps the layout of a record that has been parsed, in place of the oldest. One that is very long, or has an
 * alignment packet, is not kept. */
void spe_layouts_learn(struct spe_layouts *layouts, const uint8_t *bytes, struct spe_parse parse);

static inline bool spe_layout_fits(const struct spe_layout *layout, const uint8_t *bytes)
{
    uint64_t difference = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < LAYOUT_WORDS; i++) {
        uint64_t word;
        memcpy(&word, bytes + 8 * i, sizeof word);
        difference |= (word & layout->compared[i]) ^ layout->headers[i];
    }
    return !difference;
}

/* Reads the record at the start of LAYOUT_REACH bytes. The size is 0 if its layout is not known. */
static inline struct spe_parse spe_layouts_read(const struct spe_layouts *restrict layouts,
                                                const uint8_t *restrict bytes,
                                                struct spe_record *restrict record)
{
    for (unsigned i = 0; i < MIN(layouts->learnt, LAYOUTS_KEPT); i++) {
        const struct spe_layout *layout = &layouts->known[i];
        if (!spe_layout_fits(layout, bytes))
            continue;
#pragma GCC unroll 16
        for (int field = 0; field < SPE_FIELDS; field++) {
            uint64_t payload;
            memcpy(&payload, bytes + layout->payload_at[field], sizeof payload);
            record->values[field] = GUINT64_FROM_LE(payload) & layout->payload_bits[field];
        }
        record->values[FIELD_OP] |= layout->op_class;
        record->present = layout->present;
        return layout->parse;
    }
    return (struct spe_parse){0};
}
