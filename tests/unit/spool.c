/* A reader that follows a spool gets every item, whether that lies in memory or in the file. */
#include "convert/base/spool.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

struct item {
    uint64_t serial, filler[9];
};

enum { BLOCK = 320 << 10, ITEMS_IN_A_BLOCK = BLOCK / sizeof(struct item) };

struct following {
    struct spool *spool;
    uint64_t in_order; /* the items that came, up to the first wrong one */
};

static void *follow(void *state)
{
    struct following *following = state;
    struct spool_reader reader;
    spool_reader_init_all(&reader, following->spool);
    size_t count;
    for (const struct item *items; (items = spool_read_some(&reader, 100, &count));)
        for (size_t i = 0; i < count; i++)
            following->in_order += items[i].serial == following->in_order;
    spool_reader_free(&reader);
    return NULL;
}

static void check_spool(size_t blocks_in_memory, uint64_t count)
{
    struct spool spool;
    spool_init(&spool, sizeof(struct item), g_get_tmp_dir());
    spool_keep_in_memory(&spool, blocks_in_memory * BLOCK);
    struct following meanwhile = {.spool = &spool}, afterwards = {.spool = &spool};
    pthread_t follower;
    assert_int_equal(pthread_create(&follower, NULL, follow, &meanwhile), 0);
    for (uint64_t serial = 0; serial < count; serial++)
        SPOOL_ADD(&spool, (struct item){.serial = serial});
    spool_close(&spool);
    pthread_join(follower, NULL);
    follow(&afterwards);
    assert_true(spool_check(&spool, NULL));
    assert_int_equal(meanwhile.in_order, count);
    assert_int_equal(afterwards.in_order, count);
    assert_int_equal(spool.fd >= 0, count > MAX(blocks_in_memory, 1) * ITEMS_IN_A_BLOCK);
    spool_free(&spool);
}

/* The helping thread starts after 3 blocks, and has 6 to take turns with. */
static void around_the_end_of_memory_and_the_start_of_help(G_GNUC_UNUSED void **state)
{
    static const size_t blocks[] = {0, 1, 3, 4, 16};
    for (size_t kept = 0; kept < G_N_ELEMENTS(blocks); kept++)
        for (size_t filled = 0; filled < G_N_ELEMENTS(blocks); filled++)
            for (uint64_t more = 0; more < 2; more++)
                check_spool(blocks[kept], blocks[filled] * ITEMS_IN_A_BLOCK + more);
}

static void a_failure_to_write_reaches_the_reader_and_the_writer(G_GNUC_UNUSED void **state)
{
    struct spool spool;
    spool_init(&spool, sizeof(struct item), "/no/such/folder");
    spool_keep_in_memory(&spool, (size_t)10 * BLOCK);
    struct following following = {.spool = &spool};
    pthread_t follower;
    assert_int_equal(pthread_create(&follower, NULL, follow, &following), 0);
    for (uint64_t serial = 0; serial < (uint64_t)40 * ITEMS_IN_A_BLOCK; serial++)
        SPOOL_ADD(&spool, (struct item){.serial = serial});
    spool_close(&spool);
    pthread_join(follower, NULL);
    assert_in_range(following.in_order, 0, 10 * ITEMS_IN_A_BLOCK);
    assert_false(spool_check(&spool, NULL));
    spool_free(&spool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(around_the_end_of_memory_and_the_start_of_help),
        cmocka_unit_test(a_failure_to_write_reaches_the_reader_and_the_writer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
