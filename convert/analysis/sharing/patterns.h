/* How falsely shared bytes come to lie in one line. */
#pragma once

#include "convert/analysis/naming/datum.h"
#include "convert/analysis/sharing/actors.h"

enum pattern {
    PATTERN_UNKNOWN,
    PATTERN_FIELDS,
    PATTERN_ELEMENTS,
    PATTERN_NEIGHBOURS,
    PATTERN_MISALIGNED,
    PATTERNS
};

struct pattern_votes {
    double of[PATTERNS];
    /* Of the votes for elements, those for an array that is a member, by how many arrays are around that: */
    double within_object[NESTED_ARRAYS];
};

void pattern_votes_add(struct pattern_votes *sum, const struct pattern_votes *more);
enum pattern winning_pattern(const struct pattern_votes *votes);

/* Each falsely sharing actor votes with its waits, divided among the spots whose writes it met. Also marks
 * those spots as rivals. */
struct pattern_votes find_pattern(const struct trace *trace, struct line_actors *line);
