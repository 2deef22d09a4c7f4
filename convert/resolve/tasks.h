/* The processes, threads and mappings of a recording, followed through time. */
#pragma once

#include "convert/model/trace.h"
#include "convert/resolve/address_map.h"
#include "convert/resolve/mapping.h"

struct process {
    int64_t pid;    /* key; beyond 32 bits for the stand-in process of a thread that no record names */
    uint32_t space; /* identifies its private memory, anew after exec or reuse of the pid */
    struct address_map map;
};

struct task {
    int64_t tid; /* key */
    int32_t pid;
    uint32_t process;
    const char *comm, *cgroup;
    uint32_t thread, thread_space; /* its latest row, and the space that the row was made for */
    uint32_t alias;  /* if `tid` is a host's id: the task that the other records call the same thread, or 0 */
    bool in_context; /* context packets name it by its own `tid` */
};

struct tasks {
    struct trace *trace;
    struct table tasks, processes;
    struct table running; /* the task on each CPU */
    struct table mappings, shared_files;
    struct map_forest forest;
    struct address_map kernel;
    uint32_t kernel_image; /* its mapping, or 0 */
    uint32_t spaces;
    uint64_t aliased, strangers; /* samples whose context no record names, with an alias and without */
};

void tasks_init(struct tasks *tasks, struct trace *trace);
void tasks_free(struct tasks *tasks);

TABLE_ACCESSOR(tasks_mapping, struct mapping, struct tasks, mappings)
TABLE_ACCESSOR(tasks_process, struct process, struct tasks, processes)

/* Keeps a mapping for a later tasks_apply, and returns its id. */
uint32_t tasks_add_mapping(struct tasks *tasks, const struct recorded_mapping *recorded);

/* Follows a change, in time order. `mapping` is the id of the one that it maps or unmaps. */
void tasks_apply(struct tasks *tasks, const struct task_change *change, uint32_t mapping);

/* Sets the ids to those of the task that last switched to the CPU, if any has. */
void tasks_running(const struct tasks *tasks, int32_t cpu, int32_t *pid, int32_t *tid);

/* The task that a sample names, with an up-to-date thread row. Either id may be NO_ID.
 * Threads are kept after they exit, since the kernel samples their last moments after saying so. */
const struct task *tasks_update_sampled(struct tasks *tasks, const struct sample *sample);

/* The same, but quick if the sample says nothing new of its task. */
static inline const struct task *tasks_sampled(struct tasks *tasks, const struct sample *sample)
{
    int64_t tid = sample->tid;
    const struct task *task = table_lookup(&tasks->tasks, &tid, sizeof tid);
    if (G_LIKELY(task && !sample->cgroup &&
                 task->thread_space == tasks_process(tasks, task->process)->space &&
                 (sample->thread_origin == THREAD_OF_CONTEXT
                      ? task->in_context && sample->pid == NO_ID && tid != NO_ID
                      : sample->pid == task->pid)))
        return task;
    return tasks_update_sampled(tasks, sample);
}

/* Writes the diagnostics. */
void tasks_assess(const struct tasks *tasks);

/* Applies DISTINCT_LIMIT. */
void tasks_check_growth(const struct tasks *tasks);
