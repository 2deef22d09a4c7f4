#include "convert/store/opening.h"

#include "convert/base/error.h"
#include "convert/store/waiting.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

/* SQLite's file header. Its numbers are big-endian. */
enum { HEADER_SIZE = 100, APPLICATION_ID_AT = 68 };

bool open_unchecked(const char *path, int flags, sqlite3 **db, GError **err)
{
    /* "./" keeps "file:x" and ":memory:" plain file names. */
    g_autofree char *name = g_strconcat(g_path_is_absolute(path) ? "" : "./", path, NULL);
    if (sqlite3_open_v2(name, db, flags | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK)
        return database_fail(*db, err);
    /* VACUUM INTO attaches its target, so this stops it as well. */
    sqlite3_limit(*db, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_db_config(*db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(*db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(*db, SQLITE_DBCONFIG_ENABLE_FTS3_TOKENIZER, 0, NULL);
    sqlite3_enable_load_extension(*db, 0);
    wait_for_locks(*db);
    return true;
}

/* A query would create files beside another program's WAL database, so the bytes are read. That goes through
 * SQLite's own descriptor, since closing another would drop all this process's locks on the file. */
static bool check_header(sqlite3 *db, GError **err)
{
    char header[HEADER_SIZE + 1] = {0};
    sqlite3_file *file;
    sqlite3_file_control(db, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    int status = file->pMethods->xRead(file, header, HEADER_SIZE, 0);
    if (status != SQLITE_OK && status != SQLITE_IOERR_SHORT_READ)
        return fail(err, "cannot read: %s", sqlite3_errstr(status));
    if (g_str_has_prefix(header, "PERFILE2") || g_str_has_prefix(header, "2ELIFREP"))
        return fail(err, "is a perf.data recording, not a database; run 'perfmemdb convert' on it first");
    if (strcmp(header, "SQLite format 3") != 0)
        return fail(err, "is not a SQLite database");
    uint32_t application_id;
    memcpy(&application_id, header + APPLICATION_ID_AT, sizeof application_id);
    return GUINT32_FROM_BE(application_id) == DATABASE_APPLICATION_ID ||
           fail(err, "is a SQLite database, but not one made by perfmemdb");
}

static bool open_ours(const char *path, bool writable, sqlite3 **db, GError **err)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return fail_errno(err, "cannot open");
    if (!S_ISREG(status.st_mode))
        return fail(err, "is %s", S_ISDIR(status.st_mode) ? "a directory" : "not a regular file");
    if (faccessat(AT_FDCWD, path, writable ? R_OK | W_OK : R_OK, AT_EACCESS) != 0)
        return fail_errno(err, "cannot open%s", writable ? " for writing" : "");
    return open_unchecked(path, writable ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY, db, err) &&
           check_header(*db, err);
}

static bool check_format(sqlite3 *db, GError **err)
{
    uint64_t version;
    if (!database_number(db, "PRAGMA user_version", NULL, &version, err))
        return false;
    if (version > DATABASE_VERSION)
        return fail(err, "has schema version %" PRIu64 ", newer than this program's %d; upgrade perfmemdb",
                    version, DATABASE_VERSION);
    /* Reading the schema now finds a truncated file while the error can still name it. */
    return database_exec(db, "SELECT count(*) FROM sqlite_master", err);
}

/* A writer was killed, and left a journal. The first connection that may write undoes its changes. */
static bool roll_back_hot_journal(const char *path, GError **err)
{
    g_autoptr(sqlite3) db = NULL;
    return (open_ours(path, true, &db, err) && database_exec(db, "PRAGMA user_version", err)) ||
           fail_in(err,
                   "a write to it was cut short, and someone who may write to it and its folder must open it "
                   "once, which undoes that");
}

static bool begin_reading(sqlite3 *db, const char *path, GError **err)
{
    if (sqlite3_exec(db, "BEGIN; PRAGMA user_version", NULL, NULL, NULL) == SQLITE_OK)
        return true;
    return sqlite3_extended_errcode(db) == SQLITE_READONLY_ROLLBACK ? roll_back_hot_journal(path, err)
                                                                    : database_fail(db, err);
}

bool open_to_read(const char *path, sqlite3 **db, GError **err)
{
    g_autoptr(sqlite3) opened = NULL;
    if (!open_ours(path, false, &opened, err) || !begin_reading(opened, path, err) ||
        !check_format(opened, err))
        return fail_in(err, path);
    *db = g_steal_pointer(&opened);
    return true;
}

/* Readers are kept out from the start, as they would be anyway once the first page is written. */
bool open_to_write(const char *path, sqlite3 **db, GError **err)
{
    g_autoptr(sqlite3) opened = NULL;
    if (!open_ours(path, true, &opened, err) ||
        !database_exec(opened, "PRAGMA secure_delete = OFF; BEGIN EXCLUSIVE", err) ||
        !check_format(opened, err))
        return fail_in(err, path);
    *db = g_steal_pointer(&opened);
    return true;
}

bool open_without_waiting(const char *path, sqlite3 **db, GError **err)
{
    if (!open_ours(path, true, db, err))
        return fail_in(err, path);
    sqlite3_busy_handler(*db, NULL, NULL);
    return true;
}

bool check_can_write(const char *path, GError **err)
{
    g_autoptr(sqlite3) db = NULL;
    if (!open_without_waiting(path, &db, err))
        return false;
    bool locked = sqlite3_exec(db, "BEGIN; PRAGMA user_version", NULL, NULL, NULL) == SQLITE_BUSY;
    return locked || check_format(db, err) || fail_in(err, path);
}
