#include "convert/spe/record.h"

enum parse_result { PARSED, NEEDS_MORE, BROKEN };

struct parse {
    size_t size;
    unsigned unknown_packets;
};

/* SPE_FIELDS for a packet of an index that we do not know. */
static inline enum spe_field field_of(struct spe_packet packet)
{
    static const struct {
        uint8_t first, count;
    } fields[] = {
        [SPE_TIMESTAMP] = {FIELD_TIMESTAMP, 1}, [SPE_EVENTS] = {FIELD_EVENTS, 1},
        [SPE_SOURCE] = {FIELD_SOURCE, 1},       [SPE_CONTEXT] = {FIELD_CONTEXT_EL1, 2},
        [SPE_ADDRESS] = {FIELD_PC, 5},          [SPE_COUNTER] = {FIELD_TOTAL_LATENCY, 3},
    };
    if (packet.type == SPE_OP)
        return FIELD_OP;
    return packet.index < fields[packet.type].count ? fields[packet.type].first + packet.index : SPE_FIELDS;
}

/* A packet that comes twice means that a terminator was lost and two records have run together. */
static inline enum parse_result parse_record(const uint8_t *bytes, size_t left, uint64_t offset,
                                             struct spe_record *record, struct parse *parse)
{
    size_t limit = MIN(left, SPE_RECORD_MAX), at = 0;
    uint32_t present = 0;
    *record = (struct spe_record){0};
    *parse = (struct parse){0};
    while (at < limit) {
        if (!bytes[at]) {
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
            enum spe_field field = field_of(packet);
            if (G_UNLIKELY(field == SPE_FIELDS)) {
                parse->unknown_packets++;
                continue;
            }
            if (G_UNLIKELY(present >> field & 1))
                return BROKEN;
            present |= 1U << field;
            record->values[field] = packet.payload | (field == FIELD_OP ? packet.index << 8 : 0);
        }
        if (packet.type == SPE_END || packet.type == SPE_TIMESTAMP) {
            record->present = present;
            parse->size = at;
            return PARSED;
        }
    }
    return left < SPE_RECORD_MAX ? NEEDS_MORE : BROKEN;
}

/* Every core starts a record with its PC. Linux runs non-secure, and the payload's bits 56-59 are reserved.
 */
static bool starts_with_pc(const uint8_t *bytes, const struct spe_record *record)
{
    uint64_t pc = record->values[FIELD_PC];
    return bytes[0] == 0xb0 && pc >> 63 && !(pc >> 56 & 0xf);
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

/* The stream has no sync marker, so after damage each byte is tried as the start of a record.
 * A clean parse that starts with a PC is a record. One with no PC may be a record's tail: it is not
 * stored, but the next record starts after it. Any other has taken damaged bytes for packets. */
bool spe_scan(struct spe_scanner *scanner, const uint8_t **bytes, size_t *left, bool last,
              struct spe_record *record)
{
    while (*left) {
        if (!**bytes) {
            skip(scanner, bytes, left, 1);
            continue;
        }
        struct parse parse;
        enum parse_result result = parse_record(*bytes, *left, scanner->offset, record, &parse);
        if (result == NEEDS_MORE && !last)
            return false;
        bool whole = result == PARSED && spe_has(record, FIELD_OP);
        if (G_UNLIKELY(scanner->lost)) {
            bool tail = whole && !spe_has(record, FIELD_PC);
            whole = whole && starts_with_pc(*bytes, record);
            scanner->lost = !whole && !tail;
            if (!whole) {
                size_t n = tail ? parse.size : 1;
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
        skip(scanner, bytes, left, parse.size);
        if (G_LIKELY(whole)) {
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
