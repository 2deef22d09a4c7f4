#include "convert/analysis/causes/subject.h"

enum { LEAST_PERCENT = 2 }; /* of the waiting or of the writes, for data to be named */

uint32_t member_of_item(const struct trace *trace, const struct item *item)
{
    return item->position ? trace_position(trace, item->position)->member : 0;
}

struct sums {
    double weight, writes, named_weight;
    bool has_word;
};

static struct sums sums_of(const struct table *items)
{
    struct sums sums = {0};
    TABLE_FOREACH (const struct item, item, items)
        sums.has_word |= item->is_word;
    TABLE_FOREACH (const struct item, item, items) {
        if (sums.has_word && !item->is_word)
            continue;
        sums.weight += item->weight;
        sums.writes += item->writes;
        sums.named_weight += datum_has_name(item->key.datum) ? item->weight : 0;
    }
    return sums;
}

/* Where some samples have a name, those without are most likely on the same data. */
static bool matters(const struct item *item, const struct sums *sums, enum pattern pattern)
{
    /* What else is written on the line is no element. */
    if (item->weight == 0 && (pattern == PATTERN_ELEMENTS || pattern == PATTERN_MISALIGNED))
        return false;
    bool goes_by_names = sums->named_weight > 0 && 4 * sums->named_weight >= sums->weight;
    if ((sums->has_word && !item->is_word) || datum_has_name(item->key.datum) != goes_by_names)
        return false;
    return (item->weight > 0 && item->weight * 100 >= sums->weight * LEAST_PERCENT) ||
           (item->writes > 0 && item->writes * 100 >= sums->writes * LEAST_PERCENT);
}

/* By names, and not by ids, so that every run of a program gives one order. */
static int compare_items(const void *left, const void *right, void *trace)
{
    const struct item *a = left, *b = right;
    return g_strcmp0(name_of_datum_holder(trace, a->key.datum), name_of_datum_holder(trace, b->key.datum))
        ?: COMPARE(member_of_item(trace, a), member_of_item(trace, b))
        ?: g_strcmp0(a->key.datum.member, b->key.datum.member) ?: COMPARE(a->key.offset, b->key.offset)
        ?: COMPARE(a->data_site, b->data_site) ?: COMPARE(a->position, b->position);
}

static void add_item(struct subject *subject, struct item item, const struct sums *sums)
{
    enum { RARELY = 500 };
    /* A flag that is set once is as good as only read. */
    if (subject->cause->kind == CAUSE_FALSE_SHARING && item.writes * RARELY < sums->writes)
        item.writes = 0;
    if (subject->cause->kind == CAUSE_LOCK && member_of_item(subject->trace, &item))
        item.key.datum.member =
            trace_member(subject->trace, whole_lock(subject->trace, member_of_item(subject->trace, &item)))
                ->path;
    TABLE_ADD(&subject->items, item);
}

static void choose_items(struct subject *subject, const struct table *items)
{
    struct sums sums = sums_of(items);
    TABLE_FOREACH (const struct item, item, items)
        if (matters(item, &sums, subject->cause->pattern))
            add_item(subject, *item, &sums);
    if (subject->items.count > 1)
        g_qsort_with_data(subject->items.entries, (int)subject->items.count, sizeof(struct item),
                          compare_items, (void *)subject->trace);
    TABLE_FOREACH (const struct item, item, &subject->items)
        if (!subject->main || item->weight > subject->main->weight)
            subject->main = item;
    /* One line may hold several locks, or pieces of one that have only a library's name. */
    if (sums.has_word && subject_has_names(subject)) {
        subject->main = memmove(subject->items.entries, subject->main, sizeof *subject->main);
        subject->items.count = 1;
    }
}

/* The higher, the better the code says where to look. Unlocking is often a function's last call, and then the
 * chain lacks that function, so only a lock's taking counts where it can be told apart. */
static int telling_power(const struct part *use, enum cause_kind kind)
{
    if (!use->key.code.site)
        return 0;
    if (!use->key.code.caller)
        return 1;
    return kind == CAUSE_LOCK && (use->code_roles & (ROLE_LOCK | ROLE_UNLOCKS)) == ROLE_LOCK ? 3 : 2;
}

/* The best code must have a fair part of the waits, or a stray sample would be blamed for them all. */
static int least_telling_power(const struct table *uses, enum cause_kind kind)
{
    enum { POWERS = 4, FAIR_SHARE = 20 };
    double of_power[POWERS] = {0}, all = 0, so_far = 0;
    TABLE_FOREACH (const struct part, use, uses) {
        of_power[telling_power(use, kind)] += weight_of_waits(&use->burden.waits);
        all += weight_of_waits(&use->burden.waits);
    }
    int power = POWERS - 1;
    while (power > 1 && (so_far += of_power[power]) * FAIR_SHARE < all)
        power--;
    return power;
}

bool subject_blames_caller(const struct subject *subject, const struct part *use)
{
    bool is_own_code = use->key.code.site == use->key.code.caller && !(use->code_roles & ROLE_UNLOCKS);
    return is_own_code || telling_power(use, subject->cause->kind) >= subject->least_telling_power;
}

static int compare_places(const void *left, const void *right)
{
    const struct place_of_waits *a = left, *b = right;
    return COMPARE(b->weight, a->weight) ?: COMPARE(a->named_at, b->named_at) ?: COMPARE(a->key.site, b->key.site);
}

static void find_places(struct subject *subject, const struct table *uses)
{
    const struct trace *trace = subject->trace;
    subject->least_telling_power = least_telling_power(uses, subject->cause->kind);
    bool by_stores = is_seen_only_in_stores(&subject->cause->burden.waits);
    TABLE_FOREACH (const struct part, use, uses) {
        if (telling_power(use, subject->cause->kind) < subject->least_telling_power)
            continue;
        uint32_t site = use->key.code.caller ?: use->key.code.site;
        uint32_t location = use->location ?: trace_code_site(trace, site)->location;
        uint32_t function = trace_location(trace, location)->key.symbol;
        struct place_key key = {function ? use->location : 0, use->location ? 0 : function,
                                function ? 0 : site, 0};
        struct place_of_waits *place = table_entry(&subject->places, &key, sizeof key);
        if (!place->code.site) {
            place->named_at = location;
            place->location = use->location;
            place->code = use->key.code;
        }
        struct waits waits = use->burden.waits;
        if (!by_stores)
            waits.stores = (struct estimate){0};
        place->weight += weight_of_waits(&waits);
        subject->weight_of_places += weight_of_waits(&waits);
    }
    if (!is_contention(subject->cause->kind))
        subject->weight_of_places = weight_of_waits(&subject->cause->burden.waits);
    table_sort(&subject->places, compare_places);
}

static enum language language_of_code(const struct trace *trace, uint32_t location)
{
    const struct location_key *key = &trace_location(trace, location)->key;
    const char *name = trace_function_name(trace, key),
               *suffix = key->source_file ? strrchr(key->source_file, '.') : NULL;
    if (g_strcmp0(suffix, ".c") == 0)
        return LANGUAGE_C;
    if (g_strcmp0(suffix, ".rs") == 0)
        return LANGUAGE_RUST;
    bool is_cxx =
        (name && strchr(name, '(')) ||
        (suffix &&
         g_strv_contains((const char *const[]){".cpp", ".cc", ".cxx", ".C", ".hpp", ".hh", NULL}, suffix));
    return is_cxx ? LANGUAGE_CXX : LANGUAGE_UNKNOWN;
}

static enum language language_of(const struct subject *subject)
{
    static const char *const names[] = {[LANGUAGE_C] = "C", [LANGUAGE_CXX] = "C++", [LANGUAGE_RUST] = "Rust"};
    const struct data_type *type = subject_users_type(subject);
    for (int language = LANGUAGE_C; type && language <= LANGUAGE_RUST; language++)
        if (g_strcmp0(type->language, names[language]) == 0)
            return (enum language)language;
    const struct place_of_waits *place = subject_main_place(subject);
    return place && place->location ? language_of_code(subject->trace, place->location) : LANGUAGE_UNKNOWN;
}

void subject_init(struct subject *subject, const struct trace *trace, const struct roles *roles,
                  const struct cause *cause, const struct pool *pool, const struct table *items,
                  const struct table *uses)
{
    *subject = (struct subject){.trace = trace,
                                .roles = roles,
                                .cause = cause,
                                .pool = pool,
                                .items = TABLE_OF(struct item),
                                .places = TABLE_OF(struct place_of_waits)};
    if (pool->is_scattered && is_contention(cause->kind))
        return;
    if (!pool->is_scattered && !(pool->roles & ROLE_ALLOCATOR))
        choose_items(subject, items);
    find_places(subject, uses);
    subject->language = language_of(subject);
}

void subject_free(struct subject *subject)
{
    table_free(&subject->items);
    table_free(&subject->places);
}

const struct data_type *subject_type(const struct subject *subject)
{
    return subject->main && subject->main->key.datum.type
               ? trace_type(subject->trace, subject->main->key.datum.type)
               : NULL;
}

const struct data_type *subject_users_type(const struct subject *subject)
{
    return subject->main && datum_is_in_users_type(subject->main->key.datum) ? subject_type(subject) : NULL;
}

uint32_t subject_array(const struct subject *subject)
{
    const struct pattern_votes *votes = &subject->pool->votes;
    uint32_t arrays[NESTED_ARRAYS];
    unsigned count =
        subject->main ? arrays_around(subject->trace, member_of_item(subject->trace, subject->main), arrays)
                      : 0;
    unsigned winner = 0;
    double within = 0;
    for (unsigned depth = 0; depth < NESTED_ARRAYS; depth++) {
        within += votes->within_object[depth];
        winner = votes->within_object[depth] > votes->within_object[winner] ? depth : winner;
    }
    return count && 2 * within > votes->of[subject->cause->pattern] ? arrays[MIN(winner, count - 1)] : 0;
}

enum mapping_kind subject_memory(const struct subject *subject)
{
    const struct trace *trace = subject->trace;
    return subject->main ? trace_object(trace, trace_data_site(trace, subject->main->data_site)->object)->kind
                         : MAPPING_NONE;
}
