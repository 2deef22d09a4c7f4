#include "convert/resolve/tasks.h"

struct running_task {
    int64_t cpu; /* key */
    int32_t pid, tid;
    bool sampled; /* a context that no record names has been seen since the switch */
};

struct shared_file {
    struct file_identity {
        uint64_t device, inode;
        const char *path;
    } key;
    uint32_t space;
};

void tasks_init(struct tasks *tasks, struct trace *trace)
{
    *tasks = (struct tasks){
        .trace = trace,
        .tasks = TABLE_OF(struct task),
        .processes = TABLE_OF(struct process),
        .running = TABLE_OF(struct running_task),
        .mappings = TABLE_OF(struct mapping),
        .shared_files = TABLE_OF(struct shared_file),
        .forest.nodes = TABLE_OF(struct map_node),
        .spaces = KERNEL_SPACE,
    };
}

void tasks_free(struct tasks *tasks)
{
    table_free(&tasks->tasks);
    table_free(&tasks->processes);
    table_free(&tasks->running);
    table_free(&tasks->mappings);
    table_free(&tasks->shared_files);
    table_free(&tasks->forest.nodes);
}

static uint32_t process_id(struct tasks *tasks, int64_t key)
{
    uint32_t id = table_intern(&tasks->processes, &key, sizeof key);
    struct process *process = tasks_process(tasks, id);
    if (!process->space)
        process->space = ++tasks->spaces;
    return id;
}

static struct process *process_of(struct tasks *tasks, int32_t pid)
{
    uint32_t id = process_id(tasks, pid);
    return tasks_process(tasks, id);
}

static void start_task(struct tasks *tasks, struct task *task, int32_t pid, const char *comm)
{
    *task = (struct task){.tid = task->tid, .pid = pid, .process = process_id(tasks, pid), .comm = comm};
}

__attribute__((always_inline)) static inline struct task *task_of(struct tasks *tasks, int32_t pid,
                                                                  int32_t tid)
{
    int64_t key = tid;
    struct task *task = table_entry(&tasks->tasks, &key, sizeof key);
    bool other_process = pid != task->pid && (pid != NO_ID || tid == NO_ID);
    if (G_UNLIKELY(!task->process || other_process))
        start_task(tasks, task, pid, tid == 0 ? "swapper" : NULL);
    return task;
}

static void new_address_space(struct tasks *tasks, int32_t pid, struct address_map map)
{
    struct process *process = process_of(tasks, pid);
    process->space = ++tasks->spaces;
    process->map = map;
}

static void rename_task(struct tasks *tasks, const struct task_change *change)
{
    start_task(tasks, task_of(tasks, change->pid, change->tid), change->pid, change->comm);
    if (change->exec)
        new_address_space(tasks, change->pid, (struct address_map){0});
}

static void fork_task(struct tasks *tasks, const struct task_change *change)
{
    const char *comm = task_of(tasks, change->parent_pid, change->parent_tid)->comm;
    start_task(tasks, task_of(tasks, change->pid, change->tid), change->pid, comm);
    if (change->pid != change->parent_pid && change->pid == change->tid)
        new_address_space(tasks, change->pid,
                          change->inherit_maps ? address_map_copy(&process_of(tasks, change->parent_pid)->map)
                                               : (struct address_map){0});
}

/* Shared mappings of one file are in one space, wherever they are attached. Shared anonymous memory
 * is a file to the kernel too; if the record does not say which, only forks can be known to share it. */
static uint32_t shared_space_of(struct tasks *tasks, const struct recorded_mapping *mapping, bool has_file)
{
    /* The inode of System V memory is the segment id, which can be 0. */
    bool system_v = g_str_has_prefix(mapping->path, "/SYSV");
    if (!mapping->inode && !has_file && !system_v)
        return ++tasks->spaces;
    struct file_identity key = {mapping->device, mapping->inode,
                                mapping->inode && !system_v ? NULL : mapping->path};
    struct shared_file *file = table_entry(&tasks->shared_files, &key, sizeof key);
    if (!file->space)
        file->space = ++tasks->spaces;
    return file->space;
}

uint32_t tasks_add_mapping(struct tasks *tasks, const struct recorded_mapping *recorded)
{
    struct mapping mapping = mapping_from_record(recorded);
    if (mapping.kind == MAPPING_SHARED)
        mapping.shared_space = shared_space_of(tasks, recorded, mapping.has_file);
    bool is_image = recorded->kernel && g_str_has_prefix(recorded->path, KERNEL_IMAGE);
    if (is_image && !recorded->start && !recorded->size) /* its addresses were hidden */
        mapping.recorded.size = UINT64_MAX;
    uint32_t id = TABLE_ADD(&tasks->mappings, mapping);
    if (is_image)
        tasks->kernel_image = id;
    return id;
}

static void fill_range(struct tasks *tasks, const struct recorded_mapping *range, uint32_t mapping)
{
    struct address_map *map = range->kernel ? &tasks->kernel : &process_of(tasks, range->pid)->map;
    address_map_set(&tasks->forest, map, range->start, range->start + range->size, mapping);
}

static void switch_task(struct tasks *tasks, const struct task_change *change)
{
    int64_t cpu = change->cpu;
    struct running_task *task = table_entry(&tasks->running, &cpu, sizeof cpu);
    *task = (struct running_task){.cpu = cpu, .pid = change->pid, .tid = change->tid};
}

void tasks_apply(struct tasks *tasks, const struct task_change *change, uint32_t mapping)
{
    if (change->kind == CHANGE_NAME)
        rename_task(tasks, change);
    else if (change->kind == CHANGE_FORK)
        fork_task(tasks, change);
    else if (change->kind == CHANGE_SWITCH)
        switch_task(tasks, change);
    else
        fill_range(tasks, &tasks_mapping(tasks, mapping)->recorded, change->kind == CHANGE_MAP ? mapping : 0);
}

void tasks_running(const struct tasks *tasks, int32_t cpu, int32_t *pid, int32_t *tid)
{
    int64_t key = cpu;
    const struct running_task *task = table_lookup(&tasks->running, &key, sizeof key);
    if (!task)
        return;
    *pid = task->pid;
    *tid = task->tid;
}

/* The task that switched to the sample's CPU, if this is the first strange context since; else 0. A second
 * one means that switches are missing. Tasks outside perf's pid namespace have the id 0 or -1. */
static uint32_t claim_running_task(struct tasks *tasks, const struct sample *sample)
{
    int64_t cpu = sample->m.cpu;
    uint32_t id =
        sample->m.has & HAS_TIME && cpu != NO_ID ? table_find(&tasks->running, &cpu, sizeof cpu) : 0;
    struct running_task *running = id ? table_at(&tasks->running, id) : NULL;
    if (!running || running->sampled || running->tid <= 0)
        return 0;
    running->sampled = true;
    const struct task *task = task_of(tasks, running->pid, running->tid);
    return task->in_context ? 0 : table_find(&tasks->tasks, &task->tid, sizeof task->tid);
}

/* The task of a context that no record has given a process. Context packets hold the host's thread ids, and
 * all other records those of perf's pid namespace. */
__attribute__((noinline)) static struct task *task_of_strange_context(struct tasks *tasks,
                                                                      const struct sample *sample)
{
    int64_t tid = sample->tid;
    if (table_find(&tasks->processes, &tid, sizeof tid)) /* only its maps were recorded */
        return task_of(tasks, sample->tid, sample->tid);
    uint32_t running = claim_running_task(tasks, sample);
    struct task *task = task_of(tasks, NO_ID, sample->tid);
    if (task->pid != NO_ID) /* the switch record has the same id, and the pid too */
        return task;
    task->alias = running ?: task->alias;
    if (task->alias) {
        tasks->aliased++;
        return table_at(&tasks->tasks, task->alias);
    }
    tasks->strangers++;
    task->process = process_id(tasks, INT64_C(1) << 32 | (uint32_t)sample->tid);
    return task;
}

const struct task *tasks_update_sampled(struct tasks *tasks, const struct sample *sample)
{
    struct task *task = task_of(tasks, sample->pid, sample->tid);
    if (sample->thread_origin == THREAD_OF_CONTEXT) {
        if (G_LIKELY(task->pid != NO_ID || !task->tid))
            task->in_context = true;
        else
            task = task_of_strange_context(tasks, sample);
    }
    const struct process *process = tasks_process(tasks, task->process);
    /* A sample of an event that records no cgroup is in the one that its thread was last seen in. */
    const char *cgroup =
        sample->cgroup ? recording_cgroup(&tasks->trace->recording, sample->cgroup)->path : task->cgroup;
    if (G_UNLIKELY(task->thread_space != process->space || task->cgroup != cgroup)) {
        task->cgroup = cgroup;
        struct thread key = {.pid = task->pid,
                             .tid = (int32_t)task->tid,
                             .space = process->space,
                             .comm = task->comm,
                             .cgroup = cgroup};
        task->thread = table_intern(&tasks->trace->threads, &key, sizeof key);
        task->thread_space = process->space;
    }
    return task;
}

void tasks_assess(const struct tasks *tasks)
{
    struct table *notes = &tasks->trace->recording.notes;
    notes_count(
        notes, NOTE, "spe_thread_from_switches", tasks->aliased,
        "SPE records have a thread id that no other record has, as when perf runs in a container; their "
        "thread is the one that switch records put on the CPU");
    notes_count(
        notes, WARNING, "spe_unknown_threads", tasks->strangers,
        "SPE records have a thread id that no other record has, as when perf runs in a container, so they "
        "lack names and each thread's memory is kept apart; record with ts_enable=1 and --switch-events, "
        "or outside the container");
}

void tasks_check_growth(const struct tasks *tasks)
{
    struct recording *recording = &tasks->trace->recording;
    recording_allows(recording, tasks->tasks.count, DISTINCT_LIMIT, "threads");
    recording_allows(recording, tasks->processes.count, DISTINCT_LIMIT, "processes");
    recording_allows(recording, tasks->running.count, DISTINCT_LIMIT, "CPUs");
    recording_allows(recording, tasks->mappings.count, DISTINCT_LIMIT, "mappings");
    recording_allows(recording, tasks->forest.nodes.count, DISTINCT_LIMIT, "changes to address spaces");
}
