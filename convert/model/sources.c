#include "convert/model/sources.h"

const char *const sample_kind_names[] = {"access", "sample", "branch", "other"};

void sources_init(struct sources *sources)
{
    *sources = (struct sources){TABLE_OF(struct source), TABLE_OF(struct access_class)};
}

void sources_free(struct sources *sources)
{
    table_free(&sources->sources);
    table_free(&sources->classes);
}

static void take_from_class(struct source *source, const struct access_class *class)
{
    bool in_first_level = class->level == LEVEL_L1 || class->level == LEVEL_L0;
    source->op = class->op;
    source->contention = class->contention;
    source->level = class->level;
    source->locked = class->locked == ANSWER_YES || class->atomic == ANSWER_YES;
    source->missed_l1 = class->contention || class->outcome == OUTCOME_MISS ||
                        (class->level != LEVEL_UNKNOWN && !in_first_level);
    source->marks_line = source->contention || (source->op == OP_STORE && source->missed_l1);
}

uint32_t sources_add(struct sources *sources, const struct source_key *key,
                     const struct source_meaning *meaning)
{
    uint32_t id = table_insert(&sources->sources, key, sizeof *key);
    struct source *source = table_at(&sources->sources, id);
    source->meaning = *meaning;
    source->blocked = blocked_of(&meaning->src);

    struct access_class class = classify(&meaning->src);
    if (class.op == OP_UNKNOWN && !(key->flags & SOURCE_ADDRESS))
        return id;
    class.event = key->event;
    class.atomic = meaning->atomic;
    source->class = table_intern(&sources->classes, &class, sizeof class);
    take_from_class(source, &class);
    source->meaning.kind = KIND_ACCESS;
    source->meaning.writes |= meaning->src.op & MEM_OP_STORE;
    return id;
}

uint32_t sources_append(struct sources *sources, const struct source *source)
{
    struct source added = *source;
    if (source->class)
        take_from_class(&added, table_at(&sources->classes, source->class));
    return TABLE_ADD(&sources->sources, added);
}

struct source_meaning source_meaning_of_word(const struct source_key *key)
{
    struct data_src src = data_src_unpack(key->flags & SOURCE_DATA_SRC ? key->word : DATA_SRC_NOTHING);
    return (struct source_meaning){
        .src = src,
        .perf_src = src,
        .perf_counts = true,
        .writes = src.lock & MEM_LOCK_LOCKED,
        .kind = KIND_SAMPLE,
    };
}
