/* What a reader emits: samples, changes to tasks and counter readings. Strings are interned in the recording.
 */
#pragma once

#include "convert/base/build_id.h"
#include "convert/base/error.h"
#include "convert/model/sample.h"
#include "convert/model/stack_dump.h"

/* The kernel's own mapping has this name, followed by that of the symbol whose address is its file offset. */
#define KERNEL_IMAGE "[kernel.kallsyms]"

struct recorded_mapping {
    const char *path;
    uint64_t start, size, file_offset;
    uint64_t device, inode;
    int32_t pid;
    struct build_id build_id;
    bool kernel, executable, shared;
    bool one_function; /* made by the kernel at run time; `path` is its name */
};

enum change_kind {
    CHANGE_NAME,
    CHANGE_FORK,
    CHANGE_MAP,
    CHANGE_UNMAP,
    CHANGE_SWITCH,     /* from now on the task runs on the CPU */
    CHANGE_USER_CHAIN, /* a task returns from the kernel, and its earlier samples get their user chain */
};

struct task_change {
    uint64_t time; /* 0 to take effect at once */
    enum change_kind kind;
    int32_t pid, tid, parent_pid, parent_tid, cpu;
    uint32_t chain;
    bool exec, inherit_maps;
    bool in_file_order; /* its kind of record has no time, so it comes after all that was emitted before it */
    uint64_t chain_cookie;
    const char *comm;
    const struct recorded_mapping *mapping; /* need last only while the change is emitted */
};

enum reading_status { COUNTED, NOT_COUNTED, NOT_SUPPORTED };

/* How often an event happened in some span, as opposed to a sample of one. It is also a row of the table
 * `counter`. Start from READING_OF. */
struct reading {
    uint64_t time; /* the span's end */
    double value;  /* scaled already */
    const char *scope, *cgroup;
    double running_pct, noise_pct; /* negative if unknown */
    uint32_t event;
    int32_t cpu, tid;
    uint8_t status;
    bool timed;
};

#define READING_OF(id)                                                                                       \
    ((struct reading){.event = (id), .cpu = NO_ID, .tid = NO_ID, .running_pct = -1, .noise_pct = -1})

/* Samples that a reader has in time order already, as in SPE buffers, and emits when their turn comes. */
struct sample_stream {
    bool (*emit_until)(void *state, uint64_t time, GError **err);
    void *state;
};

struct trace;

/* Where records go. Readers call it through the emit_* functions of recording.h. */
struct record_sink {
    struct sample *(*room_for_sample)(void *state, uint64_t held_until);
    void (*hold_change)(void *state, const struct task_change *change);
    uint64_t (*hold_dump)(void *state, const struct stack_dump *dump); /* NULL if dumps are not wanted */
    void (*add_reading)(void *state, const struct reading *reading);
    bool (*release)(void *state, bool all, const struct sample_stream *merged, GError **err);
    bool (*check)(void *state, GError **err);
    void *state;
    struct trace *trace; /* only for reading an export, whose accesses have their names already */
};
