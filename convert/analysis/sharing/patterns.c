#include "convert/analysis/sharing/patterns.h"

#include "convert/analysis/sharing/verdict.h"

/* What two places show counts this much less if several layouts would look the same. */
#define WEAKLY (1.0 / 16)

struct vote {
    enum pattern pattern;
    double strength;
    bool is_within_object;
    unsigned depth; /* of that array */
};

/* What the line as a whole shows. */
struct spacing {
    bool is_packed; /* two objects of one type lie back to back */
    bool is_even;   /* three or more threads each write a slot, at even distances */
};

void pattern_votes_add(struct pattern_votes *sum, const struct pattern_votes *more)
{
    for (int pattern = 0; pattern < PATTERNS; pattern++)
        sum->of[pattern] += more->of[pattern];
    for (int depth = 0; depth < NESTED_ARRAYS; depth++)
        sum->within_object[depth] += more->within_object[depth];
}

enum pattern winning_pattern(const struct pattern_votes *votes)
{
    enum pattern winner = PATTERN_UNKNOWN;
    for (int pattern = winner; pattern < PATTERNS; pattern++)
        winner = votes->of[pattern] > votes->of[winner] ? (enum pattern)pattern : winner;
    return winner;
}

static struct vote vote_for(enum pattern pattern, double strength)
{
    return (struct vote){pattern, strength, false, 0};
}

static const struct type_position *position_of(const struct trace *trace, const struct actor *actor)
{
    return actor->main->position ? trace_position(trace, actor->main->position) : NULL;
}

/* Where the actor's object starts, from the start of the line. */
static int64_t object_start(const struct trace *trace, const struct actor *actor)
{
    return actor->bytes.offset - actor->main->piece_offset - (int64_t)position_of(trace, actor)->offset;
}

static uint64_t distance_of(int64_t a, int64_t b)
{
    return a > b ? (uint64_t)a - (uint64_t)b : (uint64_t)b - (uint64_t)a;
}

static bool is_packed(const struct trace *trace, const struct line_actors *line)
{
    const struct actor *last = NULL;
    TABLE_FOREACH (const struct actor, actor, &line->actors) {
        const struct type_position *position = position_of(trace, actor);
        if (!position)
            continue;
        if (last && position_of(trace, last)->type == position->type &&
            distance_of(object_start(trace, actor), object_start(trace, last)) ==
                trace_type(trace, position->type)->size)
            return true;
        last = actor;
    }
    return false;
}

static bool is_even(const struct line_actors *line)
{
    const struct actor *last = NULL;
    int slots = 0, stride = 0;
    TABLE_FOREACH (const struct spot, spot, &line->spots) {
        if (spot->busiest->sharing != FALSE_SHARING || (last && last->tid == spot->busiest->tid))
            continue;
        int step = last ? spot->bytes.offset - last->bytes.offset : 0;
        if (++slots > 2 && step != stride)
            return false;
        stride = step;
        last = spot->busiest;
    }
    return slots >= 3;
}

static enum pattern pattern_of_elements(const struct trace *trace, uint64_t size)
{
    return size && size % trace->line_size == 0 ? PATTERN_MISALIGNED : PATTERN_ELEMENTS;
}

static struct vote vote_within_object(const struct trace *trace, const struct type_position *a,
                                      const struct type_position *b)
{
    uint32_t of_a[NESTED_ARRAYS], of_b[NESTED_ARRAYS];
    unsigned count_a = arrays_around(trace, a->member, of_a), count_b = arrays_around(trace, b->member, of_b);
    uint64_t skipped = 0; /* the elements of outer arrays that come before both places */
    for (unsigned depth = 0; depth < MIN(count_a, count_b) && of_a[depth] == of_b[depth]; depth++) {
        uint64_t start = trace_member(trace, of_a[depth])->offset + skipped,
                 size = element_size(trace, of_a[depth]);
        if (!size || (a->offset - start) / size != (b->offset - start) / size)
            return (struct vote){pattern_of_elements(trace, size), a->member == b->member ? 1 : WEAKLY, true,
                                 depth};
        skipped += (a->offset - start) / size * size;
    }
    /* A library's member, such as a std::array, does not show what it is made of. */
    return vote_for(a->member == b->member ? PATTERN_UNKNOWN : PATTERN_FIELDS, 1);
}

static struct vote vote_by_types(const struct trace *trace, const struct actor *actor,
                                 const struct actor *rival, bool is_one_variable, struct spacing spacing)
{
    const struct type_position *a = position_of(trace, actor), *b = position_of(trace, rival);
    if (a->type != b->type)
        return vote_for(PATTERN_NEIGHBOURS, 1);
    uint64_t distance = distance_of(object_start(trace, actor), object_start(trace, rival));
    uint64_t size = trace_type(trace, a->type)->size;
    if (!distance)
        return vote_within_object(trace, a, b);
    bool may_be_array = size && distance % size == 0;
    if (may_be_array && (spacing.is_packed || is_one_variable || distance == size))
        return vote_for(pattern_of_elements(trace, size), a->member == b->member ? 1 : WEAKLY);
    return vote_for(PATTERN_NEIGHBOURS, may_be_array || a->member != b->member ? WEAKLY : 1);
}

static bool share_an_instruction(const struct trace *trace, const struct actor *a, const struct actor *b)
{
    enum { MOST_USES_TRIED = 8 };
    for (uint32_t i = 0; i < MIN(a->use_count, MOST_USES_TRIED); i++)
        for (uint32_t j = 0; j < MIN(b->use_count, MOST_USES_TRIED); j++) {
            const struct code *left = &a->uses[i].key.code, *right = &b->uses[j].key.code;
            if (left->site == right->site && left->caller == right->caller &&
                trace_code_site(trace, left->site)->has_ip)
                return true;
        }
    return false;
}

static struct vote vote_of(const struct trace *trace, const struct actor *actor, const struct actor *rival,
                           struct spacing spacing)
{
    struct datum a = datum_at(trace, actor->main->data_site, actor->main->position),
                 b = datum_at(trace, rival->main->data_site, rival->main->position);
    if (a.variable && b.variable && a.variable != b.variable)
        return vote_for(PATTERN_NEIGHBOURS, 1);
    struct vote vote =
        a.type && b.type ? vote_by_types(trace, actor, rival, a.variable, spacing) : (struct vote){0};
    if (vote.pattern)
        return vote;
    bool is_in_parts = a.type && b.type == a.type && whole_at(trace, actor->main->position) == WHOLE_OF_PARTS;
    if (is_in_parts && !spacing.is_even && !share_an_instruction(trace, actor, rival))
        return vote_for(PATTERN_FIELDS, 1);
    bool are_slots = actor->writes.samples && (spacing.is_even || share_an_instruction(trace, actor, rival));
    return are_slots ? vote_for(PATTERN_ELEMENTS, WEAKLY) : vote_for(PATTERN_UNKNOWN, WEAKLY * WEAKLY);
}

static struct estimate rival_writes(const struct trace *trace, const struct line_actors *line,
                                    const struct actor *actor, const struct spot *spot)
{
    return is_same_data(trace, actor, spot) ? (struct estimate){0} : foreign_writes(line, actor, spot);
}

static void add_votes(struct pattern_votes *votes, const struct trace *trace, struct line_actors *line,
                      const struct actor *actor, struct spacing spacing)
{
    enum { RIVALS_AT_MOST = 20 }; /* a spot with a smaller part of the writes is not named */
    struct table spots = spots_near(line, actor);
    double all = 0, weight = weight_of_waits(&actor->waits) + 1;
    TABLE_FOREACH (const struct spot, spot, &spots)
        all += rival_writes(trace, line, actor, spot).events;
    TABLE_FOREACH (struct spot, spot, &spots) {
        double writes = rival_writes(trace, line, actor, spot).events;
        if (writes == 0)
            continue;
        spot->is_rival |= writes * RIVALS_AT_MOST >= all;
        struct vote vote = vote_of(trace, actor, spot->busiest, spacing);
        double share = weight * vote.strength * writes / all;
        votes->of[vote.pattern] += share;
        votes->within_object[vote.depth] += vote.is_within_object ? share : 0;
    }
}

struct pattern_votes find_pattern(const struct trace *trace, struct line_actors *line)
{
    struct pattern_votes votes = {0};
    struct spacing spacing = {is_packed(trace, line), is_even(line)};
    TABLE_FOREACH (const struct actor, actor, &line->actors)
        if (actor->kind == CAUSE_FALSE_SHARING && !actor->follows)
            add_votes(&votes, trace, line, actor, spacing);
    return votes;
}
