/* Holds samples and changes to tasks until they can be given out in time order.
 * perf writes one CPU's buffer after another, so a sample can be stored before the map that it needs. */
#pragma once

#include "convert/base/sorter.h"
#include "convert/model/records.h"

struct held_record {
    union {
        uint64_t time;
        struct sample sample;
        struct {
            struct task_change change;
            uint32_t mapping; /* takes the place of the change's own, which does not last */
        };
    };
    bool is_sample;
};

struct order {
    struct sorter sorter;
    uint64_t latest, latest_of_last_round;
};

void order_init(struct order *order, const char *scratch_folder);
void order_free(struct order *order);

/* Room for a record of this time, which the caller fills. */
static inline struct held_record *order_hold(struct order *order, uint64_t time)
{
    order->latest = MAX(order->latest, time);
    return sorter_add(&order->sorter, time);
}

/* Ends a round, and returns the time that no later record can precede. */
uint64_t order_end_round(struct order *order);

/* Makes every record available to order_first, without ending the round. */
static inline void order_seal(struct order *order)
{
    sorter_seal(&order->sorter);
}

/* The earliest record, if it is of this time or before; else NULL. It is valid until order_pop. */
static inline const struct held_record *order_first(const struct order *order, uint64_t limit)
{
    const struct held_record *first = sorter_first(&order->sorter);
    return first && first->time <= limit ? first : NULL;
}

static inline void order_pop(struct order *order)
{
    sorter_pop(&order->sorter);
}
