/* The numbers of the perf.data format. They are spelled out here because the build machine's
 * kernel headers may be older than a recording. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum record_type {
    RECORD_MMAP = 1,
    RECORD_LOST,
    RECORD_COMM,
    RECORD_EXIT,
    RECORD_THROTTLE,
    RECORD_UNTHROTTLE,
    RECORD_FORK,
    RECORD_READ,
    RECORD_SAMPLE,
    RECORD_MMAP2,
    RECORD_AUX,
    RECORD_ITRACE_START,
    RECORD_LOST_SAMPLES,
    RECORD_SWITCH,
    RECORD_SWITCH_CPU_WIDE,
    RECORD_NAMESPACES,
    RECORD_KSYMBOL,
    RECORD_BPF_EVENT,
    RECORD_CGROUP,
    RECORD_TEXT_POKE,
    RECORD_AUX_OUTPUT_HW_ID,
    RECORD_CALLCHAIN_DEFERRED,
    /* From here on the perf tool writes them, not the kernel, and they have no trailer. */
    RECORD_HEADER_ATTR = 64,
    RECORD_HEADER_EVENT_TYPE,
    RECORD_HEADER_TRACING_DATA,
    RECORD_HEADER_BUILD_ID,
    RECORD_FINISHED_ROUND,
    RECORD_ID_INDEX,
    RECORD_AUXTRACE_INFO,
    RECORD_AUXTRACE,
    RECORD_AUXTRACE_ERROR,
    RECORD_THREAD_MAP,
    RECORD_CPU_MAP,
    RECORD_STAT_CONFIG,
    RECORD_STAT,
    RECORD_STAT_ROUND,
    RECORD_EVENT_UPDATE,
    RECORD_TIME_CONV,
    RECORD_HEADER_FEATURE,
    RECORD_COMPRESSED,
    RECORD_FINISHED_INIT,
    RECORD_COMPRESSED2,
    RECORD_BPF_METADATA,
    RECORD_SCHEDSTAT_CPU,
    RECORD_SCHEDSTAT_DOMAIN,
    RECORD_TYPES,
};

enum { RECORD_HEADER_SIZE = 8 };

/* A record's misc field. The higher bits mean something else in each type. */
enum {
    MISC_MODE = 7,
    MISC_KERNEL = 1,
    MISC_USER = 2,
    MISC_GUEST_KERNEL = 4,
    MISC_MAPS_TIMED_OUT = 0x1000,
    MISC_MMAP_DATA = 0x2000,
    MISC_COMM_EXEC = 0x2000,
    MISC_FORK_MADE_UP = 0x2000,
    MISC_SWITCH_OUT = 0x2000,
    MISC_EXACT_IP = 0x4000,
    MISC_MMAP_BUILD_ID = 0x4000,
    MISC_BUILD_ID_SIZE = 0x8000,
    MISC_LOST_BY_FILTER = 0x8000,
};

/* perf_event_attr.sample_type */
enum {
    SAMPLE_IP = 1 << 0,
    SAMPLE_TID = 1 << 1,
    SAMPLE_TIME = 1 << 2,
    SAMPLE_ADDR = 1 << 3,
    SAMPLE_READ = 1 << 4,
    SAMPLE_CALLCHAIN = 1 << 5,
    SAMPLE_ID = 1 << 6,
    SAMPLE_CPU = 1 << 7,
    SAMPLE_PERIOD = 1 << 8,
    SAMPLE_STREAM_ID = 1 << 9,
    SAMPLE_RAW = 1 << 10,
    SAMPLE_BRANCH_STACK = 1 << 11,
    SAMPLE_REGS_USER = 1 << 12,
    SAMPLE_STACK_USER = 1 << 13,
    SAMPLE_WEIGHT = 1 << 14,
    SAMPLE_DATA_SRC = 1 << 15,
    SAMPLE_IDENTIFIER = 1 << 16,
    SAMPLE_TRANSACTION = 1 << 17,
    SAMPLE_REGS_INTR = 1 << 18,
    SAMPLE_PHYS_ADDR = 1 << 19,
    SAMPLE_AUX = 1 << 20,
    SAMPLE_CGROUP = 1 << 21,
    SAMPLE_DATA_PAGE_SIZE = 1 << 22,
    SAMPLE_CODE_PAGE_SIZE = 1 << 23,
    SAMPLE_WEIGHT_STRUCT = 1 << 24,
};

/* A sample has three stretches of 8-byte fields, with the fields of varying size between them. */
enum {
    HEAD_FIELDS = SAMPLE_IDENTIFIER | SAMPLE_IP | SAMPLE_TID | SAMPLE_TIME | SAMPLE_ADDR | SAMPLE_ID |
                  SAMPLE_STREAM_ID | SAMPLE_CPU | SAMPLE_PERIOD,
    VARIABLE_FIELDS = SAMPLE_READ | SAMPLE_CALLCHAIN | SAMPLE_RAW | SAMPLE_BRANCH_STACK | SAMPLE_REGS_USER |
                      SAMPLE_STACK_USER,
    WEIGHT_FIELDS = SAMPLE_WEIGHT | SAMPLE_WEIGHT_STRUCT, /* two meanings of one field */
    MIDDLE_FIELDS = WEIGHT_FIELDS | SAMPLE_DATA_SRC | SAMPLE_TRANSACTION,
    TAIL_FIELDS = SAMPLE_PHYS_ADDR | SAMPLE_CGROUP | SAMPLE_DATA_PAGE_SIZE | SAMPLE_CODE_PAGE_SIZE,
};

/* What the samples of perf mem record and perf c2c record have, and what they have only on request. */
enum {
    USUAL_FIELDS = SAMPLE_IP | SAMPLE_TID | SAMPLE_TIME | SAMPLE_ADDR | SAMPLE_DATA_SRC,
    UNUSUAL_FIELDS = VARIABLE_FIELDS | SAMPLE_STREAM_ID | SAMPLE_TRANSACTION | SAMPLE_REGS_INTR |
                     SAMPLE_CGROUP | SAMPLE_AUX,
};

/* The size of a u64 for each set bit. */
static inline size_t words(uint64_t bits)
{
    size_t size = 0;
    for (; bits; bits &= bits - 1)
        size += 8;
    return size;
}

/* perf_event_attr.read_format */
enum { READ_ENABLED = 1, READ_RUNNING = 2, READ_ID = 4, READ_GROUP = 8, READ_LOST = 16 };

/* perf_event_attr.branch_sample_type */
enum { BRANCH_HW_INDEX = 1 << 17, BRANCH_COUNTERS = 1 << 19 };

enum { AUX_TRUNCATED = 1, AUX_OVERWRITE = 2, AUX_PARTIAL = 4, AUX_COLLISION = 8 };
enum { AUXTRACE_ARM_SPE = 4 };
enum { SPE_CONFIG_TIMESTAMPS = 1 }; /* ts_enable */

enum feature {
    FEATURE_BUILD_ID = 2,
    FEATURE_HOSTNAME = 3,
    FEATURE_OSRELEASE = 4,
    FEATURE_VERSION = 5,
    FEATURE_ARCH = 6,
    FEATURE_NRCPUS = 7,
    FEATURE_CPUDESC = 8,
    FEATURE_CPUID = 9,
    FEATURE_CMDLINE = 11,
    FEATURE_EVENT_DESC = 12,
    FEATURE_NUMA_TOPOLOGY = 14,
    FEATURE_PMU_MAPPINGS = 16,
    FEATURE_GROUP_DESC = 17,
    FEATURE_STAT = 19,
    FEATURE_CACHE = 20,
    FEATURE_MEM_TOPOLOGY = 22,
    FEATURE_DIR_FORMAT = 24,
    FEATURE_CLOCK_DATA = 29,
    FEATURE_CLN_SIZE = 34,
    FEATURES_KNOWN = 35,
    FEATURE_BITS = 256,
};
