#include "convert/base/sorter.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

struct item {
    uint64_t key, serial, filler[14];
};

static void add(struct sorter *sorter, uint64_t key, uint64_t serial)
{
    *(struct item *)sorter_add(sorter, key) = (struct item){.key = key, .serial = serial};
}

static void check_stable_sort(uint64_t count, uint32_t distinct, unsigned shift, bool overflows)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct sorter sorter;
    sorter_init(&sorter, sizeof(struct item), g_get_tmp_dir());
    for (uint64_t i = 0; i < count; i++)
        add(&sorter, (uint64_t)(g_rand_int(random) % distinct) << shift, i + 1);
    sorter_seal(&sorter);
    assert_int_equal(sorter.overflow.count > 0, overflows);

    struct item previous = {0};
    uint64_t serials = 0;
    for (const struct item *item; (item = sorter_first(&sorter)); sorter_pop(&sorter)) {
        assert_true(item->key > previous.key ||
                    (item->key == previous.key && item->serial > previous.serial));
        serials += item->serial;
        previous = *item;
    }
    assert_int_equal(serials, count * (count + 1) / 2);
    sorter_free(&sorter);
}

static void few_items(G_GNUC_UNUSED void **state)
{
    check_stable_sort(20, 5, 0, false);
}

static void keys_in_every_part_of_the_word(G_GNUC_UNUSED void **state)
{
    for (unsigned shift = 0; shift <= 54; shift++) {
        check_stable_sort(60, 1 << 10, shift, false);
        check_stable_sort(5000, 1 << 10, shift, false);
    }
}

static void more_than_memory_holds(G_GNUC_UNUSED void **state)
{
    check_stable_sort(300000, 50000, 0, true);
}

/* Few distinct keys, the highest of all among them, in runs that begin and end at any time. */
static void adding_and_taking_in_turns(G_GNUC_UNUSED void **state)
{
    enum { KEYS = 5 };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    GQueue serials_by_key[KEYS] = {0};
    struct sorter sorter;
    sorter_init(&sorter, sizeof(struct item), g_get_tmp_dir());
    for (unsigned turn = 0, serial = 0; turn <= 500; turn++) {
        for (int added = g_rand_int_range(random, 0, 9); added; added--) {
            unsigned below_highest = g_rand_int(random) % KEYS;
            add(&sorter, UINT64_MAX - below_highest, ++serial);
            g_queue_push_tail(&serials_by_key[below_highest], GUINT_TO_POINTER(serial));
        }
        sorter_seal(&sorter);
        int taken = turn < 500 ? g_rand_int_range(random, 0, 9) : INT_MAX;
        for (int lowest = KEYS - 1; lowest >= 0; lowest--)
            for (; taken && serials_by_key[lowest].length; taken--, sorter_pop(&sorter))
                assert_int_equal(((const struct item *)sorter_first(&sorter))->serial,
                                 GPOINTER_TO_UINT(g_queue_pop_head(&serials_by_key[lowest])));
    }
    assert_null(sorter_first(&sorter));
    sorter_free(&sorter);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(few_items), cmocka_unit_test(adding_and_taking_in_turns),
        cmocka_unit_test(keys_in_every_part_of_the_word), cmocka_unit_test(more_than_memory_holds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
