#include "convert/read/dump/dump.h"
#include "convert/read/perf/events.h"
#include "convert/read/perf/header.h"
#include "convert/read/perf/records.h"

#include <inttypes.h>

/* The fields that lead each record, as "name:type": i and u are signed and unsigned 32-bit numbers,
 * d and x 64-bit ones in decimal and hex, s is text, and _ skips 24 bytes. */
static const char *const layouts[RECORD_TYPES] = {
    [RECORD_MMAP] = "pid:i tid:i start:x size:x offset:x path:s",
    [RECORD_MMAP2] = "pid:i tid:i start:x size:x offset:x file:_ prot:u flags:u path:s",
    [RECORD_COMM] = "pid:i tid:i comm:s",
    [RECORD_FORK] = "pid:i ppid:i tid:i ptid:i",
    [RECORD_EXIT] = "pid:i ppid:i tid:i ptid:i",
    [RECORD_LOST] = "id:d count:d",
    [RECORD_LOST_SAMPLES] = "count:d",
    [RECORD_AUX] = "offset:x size:d flags:x",
    [RECORD_ITRACE_START] = "pid:i tid:i",
    [RECORD_SWITCH_CPU_WIDE] = "other_pid:i other_tid:i",
    [RECORD_HEADER_ATTR] = "type:u size:u config:x period:d sample_type:x",
    [RECORD_HEADER_FEATURE] = "feature:d",
    [RECORD_AUXTRACE_INFO] = "kind:u",
    [RECORD_AUXTRACE] = "size:d offset:x reference:x buffer:u tid:i cpu:i",
    [RECORD_STAT] = "id:d cpu:i thread:i value:d enabled:d running:d",
    [RECORD_STAT_ROUND] = "final:d time:d",
    [RECORD_TIME_CONV] = "shift:d mult:d zero:d",
};

static void describe_fields(GString *line, const char *layout, struct cursor c)
{
    g_auto(GStrv) fields = g_strsplit(layout ?: "", " ", -1);
    for (char **field = fields; *field; field++) {
        int length = (int)strlen(*field) - 2;
        char type = (*field)[length + 1];
        if (type == '_') {
            cursor_bytes(&c, 24);
            continue;
        }
        g_string_append_printf(line, " %.*s=", length, *field);
        if (type == 'i') {
            g_string_append_printf(line, "%" PRId32, (int32_t)cursor_u32(&c));
        } else if (type == 'x') {
            g_string_append_printf(line, "0x%" PRIx64, cursor_u64(&c));
        } else if (type == 's') {
            g_autofree char *text = cursor_text(&c, c.left);
            g_string_append(line, text);
        } else {
            g_string_append_printf(line, "%" PRIu64, type == 'u' ? cursor_u32(&c) : cursor_u64(&c));
        }
    }
}

static void describe_sample(GString *line, struct perf_file *file, struct cursor body)
{
    struct perf_sample s;
    struct perf_variable_fields variable = {0};
    perf_events_update(file);
    enum perf_parse result = perf_sample_parse(file, body, &s, &variable);
    if (result != PERF_PARSED) {
        g_string_append(line, result == PERF_TOO_SHORT ? " (too short)" : " (of no known event)");
        return;
    }
    const struct {
        uint64_t bits;
        const char *name;
        bool hex;
        uint64_t value;
    } fields[] = {
        {SAMPLE_TIME, "time", false, s.time},
        {SAMPLE_CPU, "cpu", false, (uint64_t)s.cpu},
        {SAMPLE_TID, "pid", false, (uint64_t)s.pid},
        {SAMPLE_TID, "tid", false, (uint64_t)s.tid},
        {SAMPLE_IP, "ip", true, s.ip},
        {SAMPLE_ADDR, "addr", true, s.addr},
        {SAMPLE_PHYS_ADDR, "phys_addr", true, s.phys_addr},
        {SAMPLE_PERIOD, "period", false, s.period},
        {SAMPLE_WEIGHT, "weight", false, s.weight},
        {SAMPLE_WEIGHT_STRUCT, "weights", true, s.weight},
        {SAMPLE_DATA_SRC, "data_src", true, s.data_src},
        {SAMPLE_CALLCHAIN, "chain_entries", false, variable.chain.left / 8},
        {SAMPLE_RAW, "raw_bytes", false, variable.raw.left},
    };
    g_string_append_printf(line, " event=%s", recording_event(file->recording, s.attr->event)->name);
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        if (s.attr->sample_type & fields[i].bits)
            g_string_append_printf(line, fields[i].hex ? " %s=0x%" PRIx64 : " %s=%" PRId64, fields[i].name,
                                   fields[i].value);
}

static void print_record(struct perf_file *file, const struct perf_record *record, dump_line_fn print)
{
    g_autoptr(GString) line = g_string_new(NULL);
    const char *name = perf_record_name(record->type);
    struct cursor body = record->body;
    g_string_printf(line, "%08" PRIx64 "  %s", record->offset, name ?: "UNKNOWN");
    if (record->file->name)
        g_string_append_printf(line, " file=%s", record->file->name);
    g_string_append_printf(line, " misc=0x%x", record->misc);
    if (!name) {
        g_string_append_printf(line, " type=%" PRIu32 " size=%zu", record->type,
                               body.left + RECORD_HEADER_SIZE);
    } else if (record->type == RECORD_SAMPLE) {
        describe_sample(line, file, body);
    } else {
        if (record->type < RECORD_HEADER_ATTR)
            g_string_append_printf(line, " time=%" PRIu64, perf_trailer_take(file, &body).time);
        describe_fields(line, layouts[record->type], body);
    }
    print(line->str);
}

bool dump_perf(const struct input *input, struct recording *recording, dump_line_fn print, GError **err)
{
    SCOPED_PERF_FILE file;
    if (!perf_file_open(&file, input, recording, err))
        return false;
    SCOPED_PERF_STREAM stream;
    perf_stream_init(&stream, &file, false);
    struct perf_record record;
    enum step step;
    bool spe = false;
    while ((step = perf_stream_next(&stream, &record, err)) == STEP_ITEM) {
        print_record(&file, &record, print);
        if (record.type == RECORD_AUXTRACE_INFO)
            spe = cursor_u32(&record.body) == AUXTRACE_ARM_SPE;
        bool ok = spe && record.type == RECORD_AUXTRACE
                      ? dump_spe(record.file, record.payload_offset, record.payload_size, print, err)
                      : perf_read_header_record(&file, &record, err);
        if (!ok)
            return false;
    }
    return step == STEP_END;
}
