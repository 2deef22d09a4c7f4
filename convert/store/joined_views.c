#include "convert/store/joined_views.h"

#include "convert/base/embedded.h"

const char *const flat_views[] = {"accesses", "other_samples", NULL};

char *joined_view_definition(const char *view)
{
    g_autofree char *own_path = g_strdup_printf("queries/%s.sql", view);
    g_autofree char *joined_path = g_strdup_printf("queries/joined/%s.sql", view);
    const char *columns = strstr(embedded_text(own_path), " (\n"), *joined = embedded_text(joined_path);
    const char *query = strstr(joined, "SELECT");
    return g_strdup_printf("%.*sCREATE VIEW %s" JOINED_SUFFIX "%.*s\n) AS\n%s", (int)(query - joined), joined,
                           view, (int)(strstr(columns, "\n) AS\n") - columns), columns, query);
}

bool joined_views_use(sqlite3 *db, GError **err)
{
    for (const char *const *view = flat_views; *view; view++)
        if (!database_execf(
                db, err, "DROP VIEW IF EXISTS temp.%s; CREATE TEMP VIEW %s AS SELECT * FROM %s" JOINED_SUFFIX,
                *view, *view, *view))
            return false;
    return true;
}
