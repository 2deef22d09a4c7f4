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

/* A page's first byte is the sum of two of these. */
enum { OF_INDEX = 2, OF_ROWID_TABLE = 5, IS_LEAF = 8 };
enum { LEAF_HEADER_SIZE = 8, INTERIOR_HEADER_SIZE = 12, POINTER_SIZE = 2, PAGE_NUMBER_SIZE = 4 };
enum { REAL_TYPE = 7, EMPTY_TEXT_TYPE = 13 };
enum { LONGEST_VARINT = 9, LARGEST_PAGE = 65536, BATCH_BYTES = 1 << 18 };

/* SQLite keeps its locks on the bytes from here, so the page that holds them is never used. */
enum { LOCK_BYTE = 1 << 30 };

enum { LONGEST_CELL = 2 * LONGEST_VARINT + 1 + BULK_MOST_COLUMNS * (1 + BULK_LONGEST_TEXT) };

/* A page that is being filled. In the file its cells lie at its end, and the pointers to them follow its
 * header. Here they are one after another, with room for one more than fits. */
struct page {
    uint32_t header_size, cells, used;
    uint32_t last_child; /* of an interior page */
    uint16_t starts[LARGEST_PAGE / POINTER_SIZE / 2];
    uint8_t bytes[LARGEST_PAGE + LONGEST_CELL];
};

/* What divides a page from the next is its last rowid or, in an index, a row that is in neither. */
struct child {
    uint32_t page_number, divider_size;
    size_t divider_at; /* in `dividers` */
};

struct position {
    uint64_t last_rowid;
    uint8_t rowid[8]; /* the last one as a varint, but for its last byte */
    uint32_t rowid_size;
    uint32_t page_count; /* of the file, with those in the batch */
    struct page leaf;    /* the last one, which is not written until it is full */
};

struct bulk_table {
    int fd, error; /* the errno of the first write that failed */
    enum bulk_tree tree;
    uint32_t root_page, page_size;
    uint8_t file_header[FILE_HEADER_SIZE];
    struct position now, resumed;
    uint8_t *record;       /* of the row that has been begun */
    uint64_t rowid_before; /* that row */
    struct table leaves;   /* of struct child */
    GString *dividers;
    uint32_t leaves_when_resumed, longest_divider;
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
    bool is_leaf = page->header_size == LEAF_HEADER_SIZE;
    out[0] = (table->tree == BULK_INDEX ? OF_INDEX : OF_ROWID_TABLE) + (is_leaf ? IS_LEAF : 0);
    put_16(out + 3, page->cells);
    put_16(out + 5, content_start);
    if (!is_leaf)
        put_32(out + 8, page->last_child);
    for (size_t i = 0; i < page->cells; i++)
        put_16(out + page->header_size + POINTER_SIZE * i, content_start + page->starts[i]);
    memcpy(out + content_start, page->bytes, page->used);
}

/* Puts the page at the end of the file, and returns its number. A batch ends at a multiple of its size, since
 * Linux writes such pieces faster. The lock byte is at one of those. */
static uint32_t append_page(struct bulk_table *table, const struct page *page)
{
    uint64_t offset = size_of_pages(table, table->now.page_count);
    if (offset % BATCH_BYTES == 0)
        write_batch(table);
    table->now.page_count += offset == LOCK_BYTE;
    lay_out(table, page, table->batch + size_of_pages(table, table->batched++));
    return ++table->now.page_count;
}

static void append_leaf(struct bulk_table *table, const uint8_t *divider, uint32_t divider_size)
{
    TABLE_ADD(&table->leaves,
              (struct child){append_page(table, &table->now.leaf), divider_size, table->dividers->len});
    g_string_append_len(table->dividers, (const char *)divider, divider_size);
    table->longest_divider = MAX(table->longest_divider, divider_size);
    start_page(&table->now.leaf, LEAF_HEADER_SIZE);
}

static void append_full_leaf(struct bulk_table *table)
{
    struct page *leaf = &table->now.leaf;
    if (table->tree == BULK_INDEX) {
        uint32_t end = leaf->used;
        leaf->used = leaf->starts[--leaf->cells];
        append_leaf(table, leaf->bytes + leaf->used, end - leaf->used);
    } else {
        uint8_t rowid[LONGEST_VARINT];
        append_leaf(table, rowid, (uint32_t)(put_varint(rowid, table->rowid_before) - rowid));
    }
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

void bulk_put_real(struct bulk_row *row, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    memcpy(row->value, &(uint64_t){htobe64(bits)}, sizeof bits);
    row->value += sizeof bits;
    *row->type++ = REAL_TYPE;
}

void bulk_put_text(struct bulk_row *row, const char *text)
{
    size_t length = strlen(text);
    g_assert(length <= BULK_LONGEST_TEXT);
    row->value = mempcpy(row->value, text, length);
    *row->type++ = (uint8_t)(EMPTY_TEXT_TYPE + 2 * length);
}

/* A record is a header, with its own size and a type for each value, and then the values. */
static inline struct bulk_row begin_record(struct bulk_table *table, uint8_t *record, unsigned columns)
{
    table->record = record;
    *record = (uint8_t)(1 + columns);
    return (struct bulk_row){record + 1, record + 1 + columns};
}

/* A leaf's cell is the record's size, the rowid and the record. */
struct bulk_row bulk_begin_row(struct bulk_table *table, uint64_t rowid, unsigned columns)
{
    enum { LAST_BYTE = 0x7f };
    struct position *now = &table->now;
    if (G_UNLIKELY((rowid ^ now->last_rowid) > LAST_BYTE))
        now->rowid_size = (uint32_t)(put_varint(now->rowid, rowid) - now->rowid);
    table->rowid_before = now->last_rowid;
    now->last_rowid = rowid;
    uint8_t *cell = now->leaf.bytes + now->leaf.used, *record = cell + 1 + now->rowid_size;
    memcpy(cell + 1, now->rowid, sizeof now->rowid);
    record[-1] = rowid & LAST_BYTE;
    return begin_record(table, record, columns);
}

/* SQLite takes a cell to have four bytes at least, and one of a single column may have three. */
struct bulk_row bulk_begin_index_row(struct bulk_table *table, unsigned columns)
{
    g_assert(columns >= 2);
    return begin_record(table, table->now.leaf.bytes + table->now.leaf.used + 1, columns);
}

static inline bool has_room(const struct bulk_table *table, uint32_t cell_size)
{
    const struct page *leaf = &table->now.leaf;
    return LEAF_HEADER_SIZE + POINTER_SIZE * (leaf->cells + 1) + leaf->used + cell_size <= table->page_size;
}

/* Only one byte was left for the record's size, and the cell may have to go to the next leaf. */
__attribute__((noinline)) static bool end_unusual_row(struct bulk_table *table, uint32_t size,
                                                      uint32_t record_size)
{
    struct page *leaf = &table->now.leaf;
    uint8_t *cell = leaf->bytes + leaf->used;
    if (record_size >= 0x80)
        memmove(cell + 1, cell, size++);
    put_varint(cell, record_size);
    if (!has_room(table, size)) {
        append_full_leaf(table);
        memmove(leaf->bytes, cell, size);
    }
    add_cell(leaf, size);
    return !table->error;
}

bool bulk_end_row(struct bulk_table *table, struct bulk_row row)
{
    struct page *leaf = &table->now.leaf;
    uint8_t *cell = leaf->bytes + leaf->used;
    uint32_t size = (uint32_t)(row.value - cell), record_size = (uint32_t)(row.value - table->record);
    if (G_UNLIKELY(record_size >= 0x80 || !has_room(table, size)))
        return end_unusual_row(table, size, record_size);
    add_cell(leaf, size);
    *cell = (uint8_t)record_size;
    return true;
}

/* A cell is a child's page number and its divider. The last child has no cell, but a place in the
 * header. */
static void fill_interior(const struct bulk_table *table, struct page *page, const struct child *children,
                          uint32_t count)
{
    start_page(page, INTERIOR_HEADER_SIZE);
    for (uint32_t i = 0; i + 1 < count; i++) {
        uint8_t *cell = page->bytes + page->used;
        put_32(cell, children[i].page_number);
        memcpy(cell + PAGE_NUMBER_SIZE, table->dividers->str + children[i].divider_at,
               children[i].divider_size);
        add_cell(page, PAGE_NUMBER_SIZE + children[i].divider_size);
    }
    page->last_child = children[count - 1].page_number;
}

/* Writes the levels between the leaves and the root, and fills `page` as the root. Each level's children are
 * shared out evenly, since no page may have only one. Their parents take their places in the list. */
static void build_levels(struct bulk_table *table, struct page *page)
{
    uint32_t most = (table->page_size - INTERIOR_HEADER_SIZE) /
                    (POINTER_SIZE + PAGE_NUMBER_SIZE + table->longest_divider);
    struct child *level = table_at(&table->leaves, 1);
    uint32_t count = table->leaves.count;
    while (count > most) {
        uint32_t parents = (count + most - 1) / most;
        for (uint64_t i = 0; i < parents; i++) {
            uint32_t first = (uint32_t)(i * count / parents), end = (uint32_t)((i + 1) * count / parents);
            fill_interior(table, page, level + first, end - first);
            level[i] = level[end - 1];
            level[i].page_number = append_page(table, page);
        }
        count = parents;
    }
    fill_interior(table, page, level, count);
}

static bool read_file_header(struct bulk_table *table, GError **err)
{
    return file_read_at(table->fd, table->file_header, FILE_HEADER_SIZE, 0) || fail_errno(err, "cannot read");
}

struct bulk_table *bulk_open(const char *path, uint32_t root_page, enum bulk_tree tree, GError **err)
{
    struct bulk_table *table = g_new0(struct bulk_table, 1);
    const uint8_t *header = table->file_header;
    table->root_page = root_page;
    table->tree = tree;
    table->leaves = TABLE_OF(struct child);
    table->dividers = g_string_new(NULL);
    table->longest_divider = LONGEST_VARINT;
    table->now.rowid_size = 1;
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
    g_string_free(table->dividers, true);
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

uint64_t bulk_last_rowid(const struct bulk_table *table)
{
    return table->now.last_rowid;
}

bool bulk_finish(struct bulk_table *table, GError **err)
{
    struct page *root = &table->now.leaf;
    if (!bulk_resume(table, err))
        return false;
    if (table->leaves.count) {
        append_leaf(table, (const uint8_t *)"", 0);
        build_levels(table, root);
    }
    write_batch(table);
    lay_out(table, root, table->batch);
    write_at(table, table->batch, table->page_size, size_of_pages(table, table->root_page - 1));
    return bulk_pause(table, true, err);
}
