#include "convert/perf/order.h"

void order_init(struct order *order, struct trace *trace)
{
    *order = (struct order){.trace = trace};
    sorter_init(&order->sorter, sizeof(struct item), trace->options->scratch_folder);
}

void order_free(struct order *order)
{
    sorter_free(&order->sorter);
    spe_merge_free(order->spe);
}

void order_apply(struct order *order, const struct item *item)
{
    struct tasks *tasks = &order->trace->tasks;
    const struct task_change *change = &item->change;
    switch (item->kind) {
    case ITEM_SAMPLE:
        trace_add_sample(order->trace, &item->sample);
        break;
    case ITEM_NAME:
        tasks_name(tasks, change->pid, change->tid, change->comm, change->exec);
        break;
    case ITEM_FORK:
        tasks_fork(tasks, change->pid, change->tid, change->parent_pid, change->parent_tid,
                   change->inherit_maps);
        break;
    case ITEM_MAP:
        tasks_map(tasks, change->mapping);
        break;
    case ITEM_SWITCH:
        if (order->spe)
            spe_merge_switch(order->spe, change->cpu, change->pid, change->tid);
        break;
    }
}

static bool release(struct order *order, uint64_t limit, GError **err)
{
    sorter_seal(&order->sorter);
    for (const struct item *item; (item = sorter_first(&order->sorter)) && item->time <= limit;) {
        if (order->spe && !spe_merge_release(order->spe, item->time - 1, err))
            return false;
        order_apply(order, item);
        sorter_pop(&order->sorter);
    }
    return spool_check(&order->sorter.overflow, err) && trace_check(order->trace, err);
}

bool order_end_round(struct order *order, GError **err)
{
    uint64_t limit = order->latest_of_last_round;
    order->latest_of_last_round = order->latest;
    return release(order, limit, err);
}

bool order_finish(struct order *order, GError **err)
{
    return release(order, UINT64_MAX, err) && (!order->spe || spe_merge_finish(order->spe, err));
}
