#include "convert/store/bare_access.h"

bool bare_access_begin(sqlite3 *db, char **definition, GError **err)
{
    static const char DEFINITIONS[] =
        "SELECT sql FROM sqlite_master WHERE name = 'access' UNION ALL "
        "SELECT 'DROP TABLE access; CREATE TABLE access (' ||"
        " group_concat(name || CASE WHEN pk THEN ' INTEGER PRIMARY KEY' ELSE '' END) || ')'"
        " FROM pragma_table_info('access')";
    g_auto(GStrv) sql = NULL;
    if (!database_strings(db, DEFINITIONS, &sql, err))
        return false;
    *definition = g_strdup(sql[0]);
    return database_exec(db, sql[1], err);
}

bool bare_access_end(sqlite3 *db, const char *definition, GError **err)
{
    char *sql = sqlite3_mprintf(
        "PRAGMA writable_schema = ON; UPDATE sqlite_master SET sql = %Q WHERE name = 'access'", definition);
    bool ok = database_exec(db, sql, err);
    sqlite3_free(sql);
    return ok;
}
