/* Data sources: each distinct set of raw hardware words is decoded once. */
#pragma once

#include "convert/base/table.h"
#include "convert/model/vocabulary.h"

enum sample_kind { KIND_ACCESS, KIND_SAMPLE, KIND_BRANCH, KIND_OTHER };
extern const char *const sample_kind_names[KIND_OTHER + 1];

enum {
    SOURCE_DATA_SRC = 1 << 0,     /* `word` is a perf_mem_data_src */
    SOURCE_SPE_CODE = 1 << 1,     /* `word` is an SPE data source packet */
    SOURCE_SPE = 1 << 2,          /* `spe_op` is valid */
    SOURCE_SPE_EVENTS = 1 << 3,   /* `detail` is an SPE events packet */
    SOURCE_SPE_EL = 1 << 4,       /* `exception_level` is valid */
    SOURCE_ADDRESS = 1 << 5,      /* the samples have a data address */
    SOURCE_NULL_ADDRESS = 1 << 6, /* and it is 0, which perf takes for none */
};

/* All that a decoding depends on. */
struct source_key {
    uint64_t word;
    uint64_t detail; /* SPE events, or the bits that matter of the IBS registers */
    uint16_t event;
    uint16_t spe_op;   /* class << 8 | payload */
    uint16_t spe_core; /* the reader's number for a kind of core */
    uint8_t exception_level;
    uint8_t flags;
};

/* A reader's decoding of a key. */
struct source_meaning {
    struct data_src src;
    struct data_src perf_src; /* what perf makes of the same samples */
    bool perf_counts;         /* whether perf c2c sees them at all */
    bool writes;              /* a load that also writes */
    uint8_t kind;             /* if it is no access */
    uint8_t atomic;           /* enum answer */
    uint8_t width;
};

struct source {
    struct source_key key;
    struct source_meaning meaning;
    uint32_t class; /* 0 unless it is an access */
    /* From its class: */
    uint8_t op, contention, level;
    bool missed_l1, locked;
    bool marks_line; /* it is contended, or a store that missed L1 */
    uint8_t blocked;
    uint64_t samples;
};

/* The events that a sample stands for. Its period is below 2^63. */
static inline double events_of_sample(const struct source *source, uint64_t period)
{
    /* SPE counts in steps of 256, and older releases stored the period that was asked for. */
    return (double)(int64_t)(period && source->key.flags & SOURCE_SPE ? MAX(256, period & ~UINT64_C(255))
                                                                      : MAX(period, 1));
}

struct sources {
    struct table sources, classes;
};

void sources_init(struct sources *sources);
void sources_free(struct sources *sources);

static inline uint32_t sources_find(const struct sources *sources, const struct source_key *key)
{
    const uint64_t words[sizeof *key / 8] = {key->word, key->detail,
                                             KEY_PART(*key, event) | KEY_PART(*key, spe_op) |
                                                 KEY_PART(*key, spe_core) | KEY_PART(*key, exception_level) |
                                                 KEY_PART(*key, flags)};
    return table_find(&sources->sources, words, sizeof words);
}

uint32_t sources_add(struct sources *sources, const struct source_key *key,
                     const struct source_meaning *meaning);

/* Adds a source that has its class already, as a stored one does. It cannot be found by its key. */
uint32_t sources_append(struct sources *sources, const struct source *source);

/* The meaning of a key that holds a perf_mem_data_src, or nothing, if the word is taken as it stands. */
struct source_meaning source_meaning_of_word(const struct source_key *key);
