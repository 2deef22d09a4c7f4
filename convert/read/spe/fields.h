/* What an SPE record holds. */
#pragma once

#include "convert/read/spe/packet.h"

/* The packets that we keep. A record holds each at most once. */
enum spe_field {
    FIELD_PC = SPE_PC,
    FIELD_TARGET = SPE_TARGET,
    FIELD_VIRTUAL = SPE_DATA_VIRTUAL,
    FIELD_PHYSICAL = SPE_DATA_PHYSICAL,
    FIELD_PREVIOUS_TARGET = SPE_PREVIOUS_TARGET,
    FIELD_TOTAL_LATENCY,
    FIELD_ISSUE_LATENCY,
    FIELD_TRANSLATION_LATENCY,
    FIELD_CONTEXT_EL1,
    FIELD_CONTEXT_EL2,
    FIELD_EVENTS,
    FIELD_SOURCE,
    FIELD_OP, /* class << 8 | payload */
    FIELD_TIMESTAMP,
    SPE_FIELDS,
};

struct spe_record {
    uint64_t values[SPE_FIELDS]; /* payloads; 0 where absent */
    uint32_t present;            /* a bit for each field */
};

static inline bool spe_has(const struct spe_record *record, enum spe_field field)
{
    return record->present >> field & 1;
}

/* SPE_FIELDS for a packet of an index that we do not know. */
static inline enum spe_field spe_field_of(struct spe_packet packet)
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
