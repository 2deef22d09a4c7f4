#include "convert/analysis/contention.h"

#include "convert/analysis/causes/line_causes.h"
#include "convert/analysis/sharing/kinds.h"
#include "convert/analysis/sharing/verdict.h"

/* Working memory, kept from line to line. */
struct workshop {
    struct visits *visits;
    struct line_actors line;
    struct line_rows rows;
    struct judge judge;
    struct kind_finder kinds;
    struct pairing pairing;
};

void contention_init(struct contention_report *report, const char *scratch_folder)
{
    spool_init(&report->totals, sizeof(struct line_totals), scratch_folder);
    spool_init(&report->uses, sizeof(struct line_use), scratch_folder);
    spool_init(&report->pairs, sizeof(struct line_pair), scratch_folder);
    spool_init(&report->accesses, sizeof(struct line_access), scratch_folder);
}

void contention_free(struct contention_report *report)
{
    spool_free(&report->totals);
    spool_free(&report->uses);
    spool_free(&report->pairs);
    spool_free(&report->accesses);
}

/* Takes the next line's visits, and finds its actors. Returns its id, or 0 after the last. */
static uint32_t gather_line(struct workshop *work, struct sorter *sorted, bool with_rows)
{
    const struct visit *visit = sorter_first(sorted);
    if (!visit)
        return 0;
    uint32_t line = (uint32_t)visit->line;
    table_clear(&work->line.uses);
    line_rows_begin(&work->rows, watched_line(work->visits, line));
    for (; visit && visit->line == line; visit = sorter_first(sorted)) {
        add_to_uses(&work->line.uses, work->visits, visit);
        if (with_rows)
            line_rows_add(&work->rows, work->visits->trace, visit);
        sorter_pop(sorted);
    }
    find_actors(&work->line);
    return sorted->overflow.error ? 0 : line;
}

static void write_rows(struct contention_report *report, struct workshop *work, uint32_t line,
                       enum sharing verdict)
{
    const struct trace *trace = work->visits->trace;
    line_rows_finish(&work->rows, trace, &work->line.uses, verdict);
    SPOOL_ADD(&report->totals, work->rows.totals);
    TABLE_FOREACH (const struct line_use, use, &work->rows.uses)
        SPOOL_ADD(&report->uses, *use);
    find_pairs(&work->pairing, line, &work->line.uses, verdict, trace, &report->pairs);
}

static void judge_lines(struct contention_report *report, struct workshop *work, struct pools *pools)
{
    struct visits *visits = work->visits;
    sorter_seal(&visits->sparse);
    for (uint32_t line; (line = gather_line(work, &visits->sparse, false));)
        judge_learn(&work->judge, &work->line, line);
    sorter_seal(&visits->all);
    for (uint32_t line; (line = gather_line(work, &visits->all, true));) {
        const struct line *watched = watched_line(visits, line);
        judge_actors(&work->judge, &work->line, line_may_be_sparse(watched));
        enum sharing verdict = find_kinds(&work->kinds, &work->line);
        add_line_to_causes(pools, &work->line, watched, watched->contended ? line : 0);
        if (watched->contended)
            write_rows(report, work, line, verdict);
    }
}

bool contention_close(struct contention_report *report, GError **err)
{
    spool_close(&report->totals);
    spool_close(&report->uses);
    spool_close(&report->pairs);
    return spool_check(&report->totals, err) && spool_check(&report->uses, err) &&
           spool_check(&report->pairs, err) && spool_check(&report->accesses, err);
}

bool contention_finish(struct contention_report *report, struct visits *visits,
                       const struct table *member_uses, struct pools *pools, GError **err)
{
    struct workshop work = {.visits = visits};
    line_actors_init(&work.line);
    line_rows_init(&work.rows);
    judge_init(&work.judge, visits->trace, member_uses, visits->stores);
    kind_finder_init(&work.kinds, visits->trace);
    pairing_init(&work.pairing);
    judge_lines(report, &work, pools);
    line_actors_free(&work.line);
    line_rows_free(&work.rows);
    judge_free(&work.judge);
    kind_finder_free(&work.kinds);
    pairing_free(&work.pairing);
    return spool_check(&visits->sparse.overflow, err) && spool_check(&visits->all.overflow, err);
}
