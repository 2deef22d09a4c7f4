#include "convert/analysis/hot_addresses.h"

enum { KEPT = 100 };

/* Until the end, the table is indexed by site. */
static void add(struct table *addresses, const struct trace *trace, const struct row *row)
{
    while (addresses->count < row->site)
        table_append(addresses);
    struct hot_address *address = table_at(addresses, row->site);
    address->site = row->site;
    address->samples++;
    address->contended += trace_source(trace, row->m.source)->contention != 0;
    address->latency_samples += !!(row->m.has & HAS_LATENCY);
    address->latency_sum += row->m.latency;
}

void hot_addresses_add(struct table *addresses, const struct trace *trace, const struct row *rows,
                       size_t count)
{
    for (const struct row *row = rows; row < rows + count; row++) {
        const struct code_site *site = trace_code_site(trace, row->site);
        if (!trace_location(trace, site->location)->key.symbol && site->has_ip)
            add(addresses, trace, row);
    }
}

static int compare_heat(const void *left, const void *right)
{
    const struct hot_address *a = left, *b = right;
    return COMPARE(b->latency_sum, a->latency_sum) ?: COMPARE(b->samples, a->samples) ?: COMPARE(a->site, b->site);
}

void hot_addresses_finish(struct table *addresses)
{
    struct table hottest = TABLE_OF(struct hot_address);
    struct hot_address least = {0};
    TABLE_FOREACH (const struct hot_address, address, addresses) {
        if (address->samples && compare_heat(address, &least) < 0)
            TABLE_ADD(&hottest, *address);
        if (hottest.count < 2 * KEPT)
            continue;
        table_sort(&hottest, compare_heat);
        hottest.count = KEPT;
        least = *(const struct hot_address *)table_at(&hottest, KEPT);
    }
    table_sort(&hottest, compare_heat);
    hottest.count = MIN(hottest.count, KEPT);
    table_free(addresses);
    *addresses = hottest;
}
