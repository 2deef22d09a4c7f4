/* Groups SPE packets into records, one for each sampled operation, and finds its feet after damage. */
#pragma once

#include "convert/read/spe/layout.h"

/* The architecture's largest record. */
enum { SPE_RECORD_MAX = 2048 };

/* The state of one byte stream, and what it had to leave out. */
struct spe_scanner {
    bool lost;             /* not known to be at a record boundary */
    bool damaged;          /* and that is because of bad bytes */
    bool counted;          /* and the fragment that it is in has been counted */
    uint8_t opener;        /* the first byte of the latest whole record with a PC, or 0 */
    uint32_t last_present; /* the fields of the latest whole record */
    size_t last_size;      /* and its bytes */
    uint64_t offset;       /* in the stream, of the next byte */
    uint64_t fragments, bad_bytes, unknown_packets;
    uint64_t first_bad_offset;
    struct spe_layouts layouts;
};

/* Finds the next record that parses cleanly, has an operation packet and is terminated, and moves
 * *bytes and *left past it. Returns false if more bytes are needed; fewer than SPE_RECORD_MAX are then
 * left, to be offered again. With `last` no more will follow on, and what is left is a fragment. */
bool spe_scan(struct spe_scanner *scanner, const uint8_t **bytes, size_t *left, bool last,
              struct spe_record *record);

/* Whether the first bytes of a file are SPE packets, which have no magic number. */
bool spe_recognize(const uint8_t *bytes, size_t size);
