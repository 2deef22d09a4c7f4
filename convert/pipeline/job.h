/* One input on its way through the reader and the second pass, on a thread of its own. Another thread may
 * read the trace's `accesses` spool and `bytes_read` meanwhile, and the rest as each stage or job_await_end
 * allows. */
#pragma once

#include "convert/analysis/analysis.h"
#include "convert/pipeline/repeats.h"
#include "convert/read/input/input.h"
#include "convert/resolve/resolver.h"

/* What the jobs of a command share. */
struct job_context {
    struct recording_options options;
    size_t memory_for_accesses; /* of each, before they go to a scratch file */
    struct resolver resolver;
    struct repeats *repeats; /* NULL for the only input of a new file */
    unsigned started;
};

enum job_stage {
    JOB_DECODING = 1, /* it was opened, and is no known repeat */
    JOB_RESOLVED = 2, /* the trace's tables are final, but for its lines and source lines */
    JOB_ENDED = 4,
};

struct job {
    const char *path;
    struct job_context *context;
    unsigned place;
    struct input input;
    struct trace trace;
    struct analysis analysis;
    char content_hash[CONTENT_HASH_SIZE];
    bool skipped;                  /* as a repeat */
    uint64_t stored_as;            /* and the database's trace that it repeats, or 0 for an earlier input */
    _Atomic uint64_t input_size;   /* 0 until it is known */
    _Atomic bool accesses_written; /* for the other thread to set */
    GError *error;                 /* names the input */
    GError *hash_error;            /* of job_hash_meanwhile, until job_await_end */
    pthread_mutex_t lock;          /* guards `reached` */
    pthread_cond_t advanced;
    unsigned reached; /* its stages so far */
    pthread_t thread;
    bool has_thread;
};

struct job *job_start(const char *path, struct job_context *context);
/* False if the job ended without reaching the stage. */
bool job_await(struct job *job, enum job_stage stage);
void job_await_end(struct job *job);
/* Without `repeats` a job leaves its hash to another thread, which calls this once it is decoding. */
void job_hash_meanwhile(struct job *job);
/* Decodes a job that was skipped, on this thread. */
void job_decode_after_all(struct job *job);
/* Stops the job if it still runs. */
void job_free(struct job *job);

/* The input's name for messages. */
const char *input_display_name(const char *path);
