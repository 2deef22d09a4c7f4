#include "convert/read/spe/record.h"

enum { PC_HEADER = 0xb0, PC_PACKET_SIZE = 9 };

enum parse_result { PARSED, NEEDS_MORE, BROKEN };

/* A packet that comes twice means that a terminator was lost and two records have run together. */
static enum parse_result parse_record(const uint8_t *bytes, size_t left, uint64_t offset,
                                      struct spe_record *record, struct spe_parse *parse)
{
    size_t limit = MIN(left, SPE_RECORD_MAX), at = 0;
    *record = (struct spe_record){0};
    *parse = (struct spe_parse){0};
    while (at < limit) {
        if (!bytes[at]) {
            while (at < limit && !bytes[at])
                at++;
            continue;
        }
        struct spe_packet packet = spe_packet_at(bytes + at, limit - at, offset + at);
        at += packet.size;
        if (G_UNLIKELY(packet.type == SPE_BAD || packet.type == SPE_CUT)) {
            if (packet.type == SPE_BAD)
                return BROKEN;
            break;
        }
        if (packet.type > SPE_END) {
            enum spe_field field = spe_field_of(packet);
            if (G_UNLIKELY(field == SPE_FIELDS)) {
                parse->unknown_packets++;
                continue;
            }
            if (G_UNLIKELY(spe_has(record, field)))
                return BROKEN;
            record->present |= 1U << field;
            record->values[field] = packet.payload | (field == FIELD_OP ? packet.index << 8 : 0);
        }
        if (packet.type == SPE_END || packet.type == SPE_TIMESTAMP) {
            parse->size = (uint32_t)at;
            return PARSED;
        }
    }
    return left < SPE_RECORD_MAX ? NEEDS_MORE : BROKEN;
}

static inline enum parse_result read_record(struct spe_scanner *scanner, const uint8_t *bytes, size_t left,
                                            struct spe_record *record, struct spe_parse *parse)
{
    *parse =
        left >= LAYOUT_REACH ? spe_layouts_read(&scanner->layouts, bytes, record) : (struct spe_parse){0};
    if (G_LIKELY(parse->size))
        return PARSED;
    enum parse_result result = parse_record(bytes, left, scanner->offset, record, parse);
    if (result == PARSED && !scanner->lost)
        spe_layouts_learn(&scanner->layouts, bytes, *parse);
    return result;
}

/* Linux runs non-secure below EL3, a PC payload's bits 56-60 are zero, and bits 52-55 are all ones in the
 * kernel's half of the address space and else zero. */
static inline bool has_sound_pc(const struct spe_record *record)
{
    uint64_t pc = record->values[FIELD_PC];
    unsigned top = pc >> 56, half = pc >> 52 & 0xf;
    bool privileged = top == 0xa0 || top == 0xc0;
    return (top == 0x80 || privileged) && (!half || (privileged && half == 0xf));
}

/* Whether the first packet from `at` on, padding aside, looks like a PC. */
static inline bool pc_follows(const uint8_t *bytes, size_t left, size_t at)
{
    while (at < left && !bytes[at])
        at++;
    return at + PC_PACKET_SIZE <= left && bytes[at] == PC_HEADER &&
           (bytes[at + PC_PACKET_SIZE - 1] & 0x9f) == 0x80;
}

/* A whole record with an operation and a sound PC. All zero where there is none. */
struct outline {
    size_t size;
    uint32_t present;
    uint8_t opener; /* its first byte */
};

static struct outline outline_at(const uint8_t *bytes, size_t left, uint64_t offset)
{
    struct spe_record record;
    struct spe_parse parse;
    if (!left || !bytes[0] || parse_record(bytes, left, offset, &record, &parse) != PARSED ||
        !spe_has(&record, FIELD_OP) || !has_sound_pc(&record))
        return (struct outline){0};
    return (struct outline){parse.size, record.present, bytes[0]};
}

/* The record from `at` on, padding aside. */
static struct outline outline_after(const uint8_t *bytes, size_t left, uint64_t offset, size_t at)
{
    while (at < left && !bytes[at])
        at++;
    return outline_at(bytes + at, left - at, offset + at);
}

/* The byte that records start with, around the `size` bytes of one. The known cores put the PC first, but
 * the order of packets is the core's choice, so it is learnt from the records before and after. */
static uint8_t opener_around(const struct spe_scanner *scanner, const uint8_t *bytes, size_t left,
                             size_t size)
{
    if (bytes[0] == scanner->opener)
        return scanner->opener;
    uint8_t next = outline_after(bytes, left, scanner->offset, size).opener;
    return next == bytes[0] ? next : scanner->opener ?: next ?: PC_HEADER;
}

/* A record cut inside a packet takes the start of the next for its payload, and the two may parse as one.
 * The second is then still whole. It ends where they do, or later if its payload passed for a terminator,
 * and then no record follows that terminator. Any payload byte can pass for another opener than a PC, so
 * the second must then have all the packets too. */
static bool hides_a_record(const struct spe_scanner *scanner, const uint8_t *bytes, size_t left,
                           const struct spe_record *record, size_t from, size_t size)
{
    uint8_t opener = opener_around(scanner, bytes, left, size);
    uint32_t needed = opener == PC_HEADER ? 0 : record->present;
    for (const uint8_t *start = bytes + from; (start = memchr(start, opener, size - (size_t)(start - bytes)));
         start++) {
        size_t at = (size_t)(start - bytes);
        struct outline inner = outline_at(start, left - at, scanner->offset + at);
        if (at + inner.size < size || needed & ~inner.present)
            continue;
        if (at + inner.size == size ||
            outline_at(bytes + size, left - size, scanner->offset + size).opener != opener)
            return true;
    }
    return false;
}

/* Only a record that is unlike the one before, or has something odd after it, is worth searching. */
static inline bool is_fused(const struct spe_scanner *scanner, const uint8_t *bytes, size_t left,
                            const struct spe_record *record, const struct spe_parse *parse)
{
    bool pc_first = bytes[0] == PC_HEADER && has_sound_pc(record);
    if (pc_first && record->present == scanner->last_present && parse->size == scanner->last_size &&
        !parse->unknown_packets && pc_follows(bytes, left, parse->size))
        return false;
    return hides_a_record(scanner, bytes, left, record, pc_first ? PC_PACKET_SIZE : 1, parse->size);
}

/* A stream that was cut out of a longer one may open with a record's tail, which lacks the PC that the
 * next record has. */
static bool is_opening_tail(const struct spe_scanner *scanner, const uint8_t *bytes, size_t left,
                            const struct spe_record *record, size_t size)
{
    return !scanner->last_present && !spe_has(record, FIELD_PC) &&
           (pc_follows(bytes, left, size) || outline_after(bytes, left, scanner->offset, size).size);
}

enum finding { FOUND_NOTHING, FOUND_TAIL, FOUND_RECORD };

/* What a clean parse is, at a place that is not known to be a record's start. One with a sound PC that
 * opens as its neighbours do is a record. An opener that is no PC may be a byte of payload, so the record
 * must then have a neighbour's packets, or come straight after a gap. In a stream not known to have PCs,
 * a parse without one may be a tail too. Any other has taken damaged bytes for packets. */
static enum finding judge_after_loss(const struct spe_scanner *scanner, const uint8_t *bytes, size_t left,
                                     const struct spe_record *record, size_t size)
{
    if (!((record->present | scanner->last_present) >> FIELD_PC & 1))
        return FOUND_TAIL;
    if (!has_sound_pc(record) || bytes[0] != opener_around(scanner, bytes, left, size))
        return FOUND_NOTHING;
    bool after_gap = scanner->opener && !scanner->counted;
    bool sure = bytes[0] == PC_HEADER || after_gap || record->present == scanner->last_present ||
                record->present == outline_after(bytes, left, scanner->offset, size).present;
    return sure ? FOUND_RECORD : FOUND_TAIL;
}

static void skip(struct spe_scanner *scanner, const uint8_t **bytes, size_t *left, size_t n)
{
    *bytes += n;
    *left -= n;
    scanner->offset += n;
}

static void lose_track(struct spe_scanner *scanner, bool bad_bytes)
{
    if (bad_bytes && !scanner->bad_bytes)
        scanner->first_bad_offset = scanner->offset;
    scanner->fragments++;
    scanner->lost = scanner->counted = true;
    scanner->damaged = bad_bytes;
}

/* The stream has no sync marker, so after damage each byte is tried as the start of a record. A tail is not
 * stored, but the next record starts after it. */
bool spe_scan(struct spe_scanner *scanner, const uint8_t **bytes, size_t *left, bool last,
              struct spe_record *record)
{
    while (*left) {
        if (!**bytes) {
            skip(scanner, bytes, left, 1);
            continue;
        }
        if (*left < SPE_RECORD_MAX && !last) /* a record is judged by what follows it too */
            return false;
        struct spe_parse parse;
        enum parse_result result = read_record(scanner, *bytes, *left, record, &parse);
        if (result == PARSED && G_UNLIKELY(is_fused(scanner, *bytes, *left, record, &parse)))
            result = BROKEN;
        bool whole = result == PARSED && spe_has(record, FIELD_OP);
        if (G_UNLIKELY(scanner->lost)) {
            enum finding found =
                whole ? judge_after_loss(scanner, *bytes, *left, record, parse.size) : FOUND_NOTHING;
            scanner->lost = found == FOUND_NOTHING;
            if (found != FOUND_RECORD) {
                size_t n = found == FOUND_TAIL ? parse.size : 1;
                scanner->bad_bytes += scanner->damaged ? n : 0;
                scanner->fragments += !scanner->counted;
                scanner->counted = true;
                skip(scanner, bytes, left, n);
                continue;
            }
        } else if (G_UNLIKELY(result != PARSED)) {
            lose_track(scanner, result == BROKEN);
            scanner->bad_bytes += scanner->damaged;
            skip(scanner, bytes, left, result == BROKEN ? 1 : *left);
            continue;
        }
        whole = whole && !is_opening_tail(scanner, *bytes, *left, record, parse.size);
        uint8_t opener = **bytes;
        skip(scanner, bytes, left, parse.size);
        if (G_LIKELY(whole)) {
            scanner->opener = spe_has(record, FIELD_PC) ? opener : scanner->opener;
            scanner->last_present = record->present;
            scanner->last_size = parse.size;
            scanner->unknown_packets += parse.unknown_packets;
            return true;
        }
        scanner->fragments++;
    }
    return false;
}

bool spe_recognize(const uint8_t *bytes, size_t size)
{
    size_t good = 0, bad = 0, operations = 0;
    for (size_t at = 0; at < size;) {
        struct spe_packet packet = spe_packet_at(bytes + at, size - at, at);
        at += packet.size;
        operations += packet.type == SPE_OP;
        if (packet.type == SPE_BAD)
            bad++;
        else if (packet.type != SPE_PAD)
            good += packet.size;
    }
    /* In random bytes about half are bad. A record has one operation in some tens of bytes. */
    if (operations && bad * 5 <= good && good <= operations * 160)
        return true;

    /* A badly damaged trace still has whole records, which other files do not. */
    struct spe_scanner scanner = {.lost = true};
    struct spe_record record;
    size_t whole = 0;
    for (size_t left = size; spe_scan(&scanner, &bytes, &left, true, &record);)
        whole += spe_has(&record, FIELD_PC) && spe_has(&record, FIELD_EVENTS);
    return whole && whole * 512 >= good + bad;
}
