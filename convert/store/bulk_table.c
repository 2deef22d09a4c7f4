#include "convert/store/bulk_table.h"

#include "convert/base/file.h"
#include "convert/base/table.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* Places in the file's header. */
enum {
    AT_PAGE_SIZE = 16,
    AT_RESERVED_BYTES = 20,
    AT_CHANGE_COUNTER = 24,
    AT_PAGE_COUNT = 28,
    AT_SCHEMA_FORMAT = 44,
    AT_AUTO_VACUUM = 52,
    AT_VERSION_VALID_FOR = 92,
    FILE_HEADER_SIZE = 100,
};

enum { LEAF_TYPE = 13, LEAF_HEADER_SIZE = 8, INTERIOR_TYPE = 5, INTERIOR_HEADER_SIZE = 12, POINTER_SIZE = 2 };
enum { LONGEST_VARINT = 9, LARGEST_PAGE = 65536, BATCH_BYTES = 1 << 18 };

/* SQLite keeps its locks on the bytes from here, so the page that holds them is never used. */
enum { LOCK_BYTE = 1 << 30 };

enum { LONGEST_CELL = 2 * LONGEST_VARINT + 1 + BULK_MOST_COLUMNS * (1 + sizeof(int64_t)) };

/* A page that is being filled. In the file its cells lie at its end, and the pointers to them follow its
 * header. Here they are one after another, with room for one more than fits. */
struct page {
    uint32_t header_size, cells, used;
    uint32_t last_child; /* of an interior page */
    uint16_t starts[LARGEST_PAGE / POINTER_SIZE / 2];
    uint8_t bytes[LARGEST_PAGE + LONGEST_CELL];
};

struct child {
    uint64_t last_rowid;
    uint32_t page_number;
};

struct position {
    uint64_t rows;
    uint32_t page_count; /* of the file, with those in the batch */
    struct page leaf;    /* the last one, which is not written until it is full */
};

struct bulk_table {
    int fd, error; /* the errno of the first write that failed */
    uint32_t root_page, page_size;
    uint8_t file_header[FILE_HEADER_SIZE];
    struct position now, resumed;
    uint8_t *record;     /* of the row that has been begun */
    struct table leaves; /* of struct child */
    uint32_t leaves_when_resumed;
    uint32_t batched; /* pages that are still to be written; they are the file's last */
    uint8_t batch[BATCH_BYTES];
};

static inline void put_16(uint8_t *at, uint32_t value)
{
    memcpy(at, &(uint16_t){htobe16((uint16_t)value)}, 2);
}

static void put_32(uint8_t *at, uint32_t value)
{
    memcpy(at, &(uint32_t){htobe32(value)}, 4);
}

static uint32_t get_32(const uint8_t *at)
{
    uint32_t stored;
    memcpy(&stored, at, sizeof stored);
    return be32toh(stored);
}

/* Returns its end. The value is below 2^56. */
static inline uint8_t *put_varint(uint8_t *at, uint64_t value)
{
    for (int shift = (63 ^ __builtin_clzll(value | 1)) / 7 * 7; shift; shift -= 7)
        *at++ = (uint8_t)(value >> shift | 0x80);
    *at++ = value & 0x7f;
    return at;
}

static void write_at(struct bulk_table *table, const uint8_t *bytes, size_t size, uint64_t offset)
{
    if (!table->error && !file_write_at(table->fd, bytes, size, offset))
        table->error = errno;
}

static uint64_t size_of_pages(const struct bulk_table *table, uint32_t pages)
{
    return (uint64_t)pages * table->page_size;
}

static void write_batch(struct bulk_table *table)
{
    write_at(table, table->batch, size_of_pages(table, table->batched),
             size_of_pages(table, table->now.page_count - table->batched));
    table->batched = 0;
}

static void start_page(struct page *page, uint32_t header_size)
{
    page->header_size = header_size;
    page->cells = page->used = 0;
}

/* Counts the cell that has been written after the others. */
static inline void add_cell(struct page *page, uint32_t size)
{
    page->starts[page->cells++] = (uint16_t)page->used;
    page->used += size;
}

static void lay_out(const struct bulk_table *table, const struct page *page, uint8_t *out)
{
    uint32_t content_start = table->page_size - page->used;
    memset(out, 0, content_start);
    out[0] = page->header_size == LEAF_HEADER_SIZE ? LEAF_TYPE : INTERIOR_TYPE;
    put_16(out + 3, page->cells);
    put_16(out + 5, content_start);
    if (out[0] == INTERIOR_TYPE)
        put_32(out + 8, page->last_child);
    for (size_t i = 0; i < page->cells; i++)
        put_16(out + page->header_size + POINTER_SIZE * i, content_start + page->starts[i]);
    memcpy(out + content_start, page->bytes, page->used);
}

/* Puts the page at the end of the file, and returns its number. */
static uint32_t append_page(struct bulk_table *table, const struct page *page)
{
    bool is_lock_page = size_of_pages(table, table->now.page_count) == LOCK_BYTE;
    if (is_lock_page || size_of_pages(table, table->batched) == BATCH_BYTES)
        write_batch(table);
    table->now.page_count += is_lock_page;
    lay_out(table, page, table->batch + size_of_pages(table, table->batched++));
    return ++table->now.page_count;
}

static void append_leaf(struct bulk_table *table)
{
    struct child leaf = {table->now.rows, append_page(table, &table->now.leaf)};
    TABLE_ADD(&table->leaves, leaf);
    start_page(&table->now.leaf, LEAF_HEADER_SIZE);
}

/* The types 8 and 9 stand for the values 0 and 1. */
const struct bulk_form bulk_forms[64] = {
    {8, 0, 0, 0},
    {9, 0, 0, 0},
    [2 ... 7] = {1, 1, 56, 0},
    [8 ... 15] = {2, 2, 48, 0},
    [16 ... 23] = {3, 3, 40, 0},
    [24 ... 31] = {4, 4, 32, 0},
    [32 ... 47] = {5, 6, 16, 0},
    [48 ... 63] = {6, 8, 0, 0},
};

/* A leaf's cell is the record's size, the rowid and the record. A record is a header, with its own size and a
 * type for each value, and then the values. Even the longest needs no overflow page. */
struct bulk_row bulk_begin_row(struct bulk_table *table, unsigned columns)
{
    struct page *leaf = &table->now.leaf;
    table->record = put_varint(leaf->bytes + leaf->used + 1, table->now.rows + 1);
    *table->record = (uint8_t)(1 + columns);
    return (struct bulk_row){table->record + 1, table->record + 1 + columns};
}

bool bulk_end_row(struct bulk_table *table, struct bulk_row row)
{
    struct page *leaf = &table->now.leaf;
    uint8_t *cell = leaf->bytes + leaf->used;
    uint32_t size = (uint32_t)(row.value - cell), record_size = (uint32_t)(row.value - table->record);
    if (G_LIKELY(record_size < 0x80)) {
        *cell = (uint8_t)record_size;
    } else { /* only one byte was left for the size */
        memmove(cell + 1, cell, size++);
        put_varint(cell, record_size);
    }
    if (G_UNLIKELY(LEAF_HEADER_SIZE + POINTER_SIZE * (leaf->cells + 1) + leaf->used + size >
                   table->page_size)) {
        append_leaf(table);
        memmove(leaf->bytes, cell, size);
    }
    add_cell(leaf, size);
    table->now.rows++;
    return !table->error;
}

/* A cell is a child's page number and its highest rowid. The last child has no cell, but a place in the
 * header. */
static void fill_interior(struct page *page, const struct child *children, uint32_t count)
{
    start_page(page, INTERIOR_HEADER_SIZE);
    for (uint32_t i = 0; i + 1 < count; i++) {
        uint8_t *cell = page->bytes + page->used;
        put_32(cell, children[i].page_number);
        add_cell(page, (uint32_t)(put_varint(cell + 4, children[i].last_rowid) - cell));
    }
    page->last_child = children[count - 1].page_number;
}

/* Writes the levels between the leaves and the root, and fills `page` as the root. Each level's children are
 * shared out evenly, since no page may have only one. Their parents take their places in the list. */
static void build_levels(struct bulk_table *table, struct page *page)
{
    uint32_t most = (table->page_size - INTERIOR_HEADER_SIZE) / (POINTER_SIZE + 4 + LONGEST_VARINT);
    struct child *level = table_at(&table->leaves, 1);
    uint32_t count = table->leaves.count;
    while (count > most) {
        uint32_t parents = (count + most - 1) / most;
        for (uint64_t i = 0; i < parents; i++) {
            uint32_t first = (uint32_t)(i * count / parents), end = (uint32_t)((i + 1) * count / parents);
            fill_interior(page, level + first, end - first);
            level[i] = (struct child){level[end - 1].last_rowid, append_page(table, page)};
        }
        count = parents;
    }
    fill_interior(page, level, count);
}

static bool read_file_header(struct bulk_table *table, GError **err)
{
    return file_read_at(table->fd, table->file_header, FILE_HEADER_SIZE, 0) || fail_errno(err, "cannot read");
}

struct bulk_table *bulk_open(const char *path, uint32_t root_page, GError **err)
{
    struct bulk_table *table = g_new0(struct bulk_table, 1);
    const uint8_t *header = table->file_header;
    table->root_page = root_page;
    table->leaves = TABLE_OF(struct child);
    table->fd = open(path, O_RDWR | O_CLOEXEC);
    if (!(table->fd >= 0 ? read_file_header(table, err) : fail_errno(err, "cannot open"))) {
        bulk_free(table);
        return NULL;
    }
    /* The largest size is stored as 1. */
    table->page_size = header[AT_PAGE_SIZE] ? header[AT_PAGE_SIZE] << 8 : LARGEST_PAGE;
    g_assert(!header[AT_RESERVED_BYTES] && !get_32(header + AT_AUTO_VACUUM) &&
             get_32(header + AT_SCHEMA_FORMAT) == 4);
    start_page(&table->now.leaf, LEAF_HEADER_SIZE);
    return table;
}

void bulk_free(struct bulk_table *table)
{
    if (table->fd >= 0)
        close(table->fd);
    table_free(&table->leaves);
    g_free(table);
}

bool bulk_resume(struct bulk_table *table, GError **err)
{
    if (!read_file_header(table, err))
        return false;
    table->now.page_count = get_32(table->file_header + AT_PAGE_COUNT);
    table->resumed = table->now;
    table->leaves_when_resumed = table->leaves.count;
    return true;
}

/* The count of pages holds only if the other two numbers are equal. A new change counter makes a connection
 * drop the pages that it has cached. */
static void announce_change(struct bulk_table *table)
{
    uint8_t *header = table->file_header;
    uint32_t changes = get_32(header + AT_CHANGE_COUNTER) + 1;
    put_32(header + AT_CHANGE_COUNTER, changes);
    put_32(header + AT_VERSION_VALID_FOR, changes);
    put_32(header + AT_PAGE_COUNT, table->now.page_count);
    write_at(table, header, FILE_HEADER_SIZE, 0);
}

static void take_back(struct bulk_table *table)
{
    table->now = table->resumed;
    table->leaves.count = table->leaves_when_resumed;
    table->batched = 0;
    if (ftruncate(table->fd, (off_t)size_of_pages(table, table->now.page_count)) != 0 && !table->error)
        table->error = errno;
}

bool bulk_pause(struct bulk_table *table, bool keep, GError **err)
{
    if (keep) {
        write_batch(table);
        announce_change(table);
    } else {
        take_back(table);
    }
    errno = table->error;
    return !table->error || fail_errno(err, "cannot write");
}

uint64_t bulk_rows(const struct bulk_table *table)
{
    return table->now.rows;
}

bool bulk_finish(struct bulk_table *table, GError **err)
{
    struct page *root = &table->now.leaf;
    if (!bulk_resume(table, err))
        return false;
    if (table->leaves.count) {
        append_leaf(table);
        build_levels(table, root);
    }
    write_batch(table);
    lay_out(table, root, table->batch);
    write_at(table, table->batch, table->page_size, size_of_pages(table, table->root_page - 1));
    return bulk_pause(table, true, err);
}
