/* The perfmemdb command: sets the process up and hands over to a subcommand. */
#include "convert/base/output.h"
#include "convert/read/ctf/rehearsal.h"
#include "tools/perfmemdb/cli.h"
#include "tools/perfmemdb/out_of_memory.h"
#include "tools/perfmemdb/record/child.h"

#include <locale.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"record", cmd_record, "Record a program's memory accesses into a database"},
    {"convert", cmd_convert, "Convert recordings to a database"},
    {"report", cmd_report, "Print the cache-level, snoop and contention reports, or any view"},
    {"query", cmd_query, "Run a SQL query on a database"},
    {"diff", cmd_diff, "Show what changed between two databases"},
    {"check", cmd_check, "Fail on new contention, or on rules of your own"},
    {"merge", cmd_merge, "Copy several databases into one"},
    {"upgrade", cmd_upgrade, "Bring an older database up to date"},
    {"export", cmd_export, "Write a database as CSV files or a CTF trace"},
    {"dump", cmd_dump, "Print a recording's records and packets"},
};

static void print_help(FILE *out)
{
    fputs("Usage: perfmemdb COMMAND [ARGUMENT...]\n\n"
          "Turns perf.data and Arm SPE traces into a SQLite database of memory accesses.\n\n"
          "Commands:\n",
          out);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(out, "  %-10s %s\n", commands[i].name, commands[i].summary);
    fputs("\nOptions:\n"
          "  --help     Show this help or, after a command, that command's\n"
          "  --version  Show the version\n",
          out);
}

static int run_command(int argc, char **argv)
{
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (strcmp(argv[0], commands[i].name) == 0)
            return commands[i].run(argc, argv);
    cli_say("perfmemdb: unknown command '%s'; see 'perfmemdb --help'", argv[0]);
    return EXIT_ERROR;
}

static bool asks_for_help(const char *argument)
{
    return g_strv_contains((const char *[]){"help", "--help", "-h", NULL}, argument);
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return EXIT_ERROR;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("perfmemdb " PERFMEMDB_VERSION);
        return EXIT_OK;
    }
    if (argc == 3 && strcmp(argv[1], CTF_REHEARSAL_OPTION) == 0) {
        puts("started");
        fflush(stdout);
        ctf_rehearsal_main(argv[2]);
        return EXIT_OK;
    }
    if (!asks_for_help(argv[1]))
        return run_command(argc - 1, argv + 1);
    if (argc > 2 && !asks_for_help(argv[2]))
        return run_command(2, (char *[]){argv[2], "--help", NULL});
    print_help(stdout);
    return EXIT_OK;
}

static void clean_up_and_die(int number)
{
    if (output_note_signal(number))
        return;
    output_remove_pending();
    signal(number, SIG_DFL);
    raise(number);
}

static void handle_signals(void)
{
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    struct sigaction action = {.sa_handler = clean_up_and_die, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++) {
        /* A signal that the parent ignores, as nohup does, stays ignored. */
        struct sigaction inherited;
        if (sigaction(fatal[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(fatal[i], &action, NULL);
    }
    /* Passing the file size limit then fails like any other write. */
    signal(SIGXFSZ, SIG_IGN);
}

/* A CTF trace has a file for each CPU, and libbabeltrace2 keeps them all open. */
static void allow_open_files(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

int main(int argc, char **argv)
{
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); /* it takes a lock for every allocation */
    reserve_stack();
    /* Arguments and output are UTF-8 whatever the user's locale. */
    setlocale(LC_CTYPE, "C.UTF-8");
    child_note_inheritance();
    handle_signals();
    allow_open_files();
    ctf_rehearsal_init(argc);
    return cli_finish(dispatch(argc, argv));
}
