/* Stands in for a kernel or a module: it is linked, but never run. */
struct run_queue {
    long running, switches;
};

struct run_queue run_queues[4];
long jiffies = 1;

static inline __attribute__((always_inline)) void count_switch(struct run_queue *queue)
{
    queue->switches += jiffies;
}

void schedule(int cpu)
{
    count_switch(&run_queues[cpu]);
    run_queues[cpu].running = cpu;
}

__attribute__((section(".init.text"))) long set_up(long start)
{
    return jiffies = start * start;
}

__attribute__((section(".text.rare"), aligned(64))) long tick(void)
{
    return ++jiffies;
}
