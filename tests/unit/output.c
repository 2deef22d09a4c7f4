/* Files that appear only when whole. */
#include "convert/base/output.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>
#include <unistd.h>

static int enter_new_folder(void **folder)
{
    *folder = g_dir_make_tmp("perfmemdb-XXXXXX", NULL);
    return *folder ? chdir(*folder) : -1;
}

/* Fails the test if anything but "out" is left behind. */
static int remove_folder(void **folder)
{
    g_autofree char *path = *folder;
    unlink("out");
    return chdir("/") || rmdir(path);
}

static void assert_out_holds(const char *expected)
{
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents("out", &text, NULL, NULL));
    assert_string_equal(text, expected);
}

static void appears_on_commit(void **state G_GNUC_UNUSED)
{
    g_auto(Output) output = {0};
    assert_true(output_begin(&output, "out", false, NULL));
    assert_int_equal(write(output.fd, "new", 3), 3);
    assert_false(g_file_test("out", G_FILE_TEST_EXISTS));
    assert_true(output_commit(&output, NULL));
    output_discard(&output);
    assert_out_holds("new");
}

static void existing_file_needs_force(void **state G_GNUC_UNUSED)
{
    g_auto(Output) output = {0};
    g_autoptr(GError) err = NULL;
    assert_true(g_file_set_contents("out", "old", -1, NULL));
    assert_false(output_begin(&output, "out", false, &err));
    assert_non_null(strstr(err->message, "--force"));
    assert_out_holds("old");
}

static void file_that_appears_meanwhile_is_kept(void **state G_GNUC_UNUSED)
{
    g_auto(Output) output = {0};
    assert_true(output_begin(&output, "out", false, NULL));
    assert_true(g_file_set_contents("out", "other", -1, NULL));
    assert_false(output_commit(&output, NULL));
    assert_out_holds("other");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(appears_on_commit, enter_new_folder, remove_folder),
        cmocka_unit_test_setup_teardown(existing_file_needs_force, enter_new_folder, remove_folder),
        cmocka_unit_test_setup_teardown(file_that_appears_meanwhile_is_kept, enter_new_folder, remove_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
