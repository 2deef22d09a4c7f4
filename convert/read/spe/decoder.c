#include "convert/read/spe/decoder.h"

#include <inttypes.h>

void spe_decoder_init(struct spe_decoder *decoder, struct recording *recording)
{
    *decoder = (struct spe_decoder){.recording = recording, .cpus = TABLE_OF(struct spe_cpu)};
}

void spe_decoder_free(struct spe_decoder *decoder)
{
    table_free(&decoder->cpus);
}

bool spe_decoder_core(struct spe_decoder *decoder, struct spe_cpu cpu, uint16_t *core, GError **err)
{
    const char *model = decoder->recording->options->cpu_model;
    if (model && !spe_cpu_table(&cpu) && !spe_parse_model(model, &cpu.midr)) {
        g_autofree char *names = spe_core_names();
        return fail(err, "--cpu-model %s is no Arm core; give a MIDR in hex, or one of %s", model, names);
    }
    *core = (uint16_t)table_intern(&decoder->cpus, &cpu, sizeof cpu);
    return true;
}

__attribute__((noinline)) static uint32_t add_source(struct spe_decoder *decoder, struct source_key key)
{
    struct source_meaning meaning = spe_meaning(&key, table_at(&decoder->cpus, key.spe_core));
    return sources_add(&decoder->recording->sources, &key, &meaning);
}

static uint32_t source_of(struct spe_decoder *decoder, const struct spe_record *record, uint16_t core)
{
    const struct spe_cpu *cpu = table_at(&decoder->cpus, core);
    struct source_key key = {
        .word = record->values[FIELD_SOURCE],
        .detail = record->values[FIELD_EVENTS],
        .event = (uint16_t)cpu->event,
        .spe_op = (uint16_t)record->values[FIELD_OP],
        .spe_core = core,
        .exception_level = spe_exception_level(record->values[FIELD_PC]),
        .flags = SOURCE_SPE | spe_has(record, FIELD_SOURCE) * SOURCE_SPE_CODE |
                 spe_has(record, FIELD_EVENTS) * SOURCE_SPE_EVENTS |
                 spe_has(record, FIELD_PC) * SOURCE_SPE_EL | spe_has(record, FIELD_VIRTUAL) * SOURCE_ADDRESS,
    };
    if (G_UNLIKELY(!spe_data_address(record->values[FIELD_VIRTUAL]) && spe_has(record, FIELD_VIRTUAL)))
        key.flags |= SOURCE_NULL_ADDRESS;
    return sources_find(&decoder->recording->sources, &key) ?: add_source(decoder, key);
}

static enum cpu_mode mode_of(const struct spe_record *record)
{
    if (!spe_has(record, FIELD_PC))
        return MODE_UNKNOWN;
    return spe_exception_level(record->values[FIELD_PC]) ? MODE_KERNEL : MODE_USER;
}

/* A kernel that runs at EL2 keeps the thread id in that level's register. */
static int32_t tid_of(const struct spe_record *record)
{
    if (spe_has(record, FIELD_CONTEXT_EL2))
        return (int32_t)record->values[FIELD_CONTEXT_EL2];
    return spe_has(record, FIELD_CONTEXT_EL1) ? (int32_t)record->values[FIELD_CONTEXT_EL1] : NO_ID;
}

void spe_decode(struct spe_decoder *decoder, const struct spe_record *record, uint16_t core,
                struct sample *sample)
{
    const uint64_t *values = record->values;
    sample->m = (struct measurement){.ticks = values[FIELD_TIMESTAMP],
                                     .addr = spe_data_address(values[FIELD_VIRTUAL]),
                                     .phys_addr = values[FIELD_PHYSICAL] & SPE_ADDRESS_BITS,
                                     .latency = values[FIELD_TOTAL_LATENCY],
                                     .latency2 = (uint16_t)values[FIELD_ISSUE_LATENCY],
                                     .latency3 = (uint16_t)values[FIELD_TRANSLATION_LATENCY],
                                     .cpu = NO_ID,
                                     .has = spe_has(record, FIELD_TIMESTAMP) * HAS_TICKS |
                                            spe_has(record, FIELD_PC) * (HAS_IP | HAS_EXACT_IP) |
                                            spe_has(record, FIELD_VIRTUAL) * HAS_ADDR |
                                            spe_has(record, FIELD_PHYSICAL) * HAS_PHYS_ADDR |
                                            spe_has(record, FIELD_TOTAL_LATENCY) * HAS_LATENCY |
                                            spe_has(record, FIELD_ISSUE_LATENCY) * HAS_LATENCY2 |
                                            spe_has(record, FIELD_TRANSLATION_LATENCY) * HAS_LATENCY3};
    sample->m.source = source_of(decoder, record, core);
    sample_set_origin(sample, spe_code_address(values[FIELD_PC]), NO_ID, tid_of(record), mode_of(record));
    if (spe_has(record, FIELD_TARGET) && !spe_has(record, FIELD_VIRTUAL) &&
        values[FIELD_OP] >> 8 != SPE_CLASS_MEMORY) {
        sample->m.addr = spe_code_address(values[FIELD_TARGET]);
        sample->m.has |= HAS_ADDR;
    }
}

bool spe_decoder_tally(struct spe_decoder *decoder, const struct spe_scanner *scanner, uint64_t offset,
                       GError **err)
{
    decoder->fragments += scanner->fragments;
    decoder->unknown_packets += scanner->unknown_packets;
    if (!scanner->bad_bytes)
        return true;
    if (decoder->recording->options->strict)
        return fail_at(err, offset, "damaged SPE record (without --strict the rest is kept)");
    decoder->recording->complete = false;
    notes_count(&decoder->recording->notes, WARNING, "spe_bad_bytes", scanner->bad_bytes,
                "bytes of damaged SPE records were skipped, the first near offset 0x%" PRIx64, offset);
    return true;
}

static void note_undecoded_loads(struct spe_decoder *decoder, const struct source *source)
{
    struct table *notes = &decoder->recording->notes;
    const struct spe_cpu *cpu = table_at(&decoder->cpus, source->key.spe_core);
    const struct spe_source_table *table = spe_cpu_table(cpu);
    if (!table && cpu->midr)
        notes_list(notes, NOTE, "spe_unknown_core", source->samples,
                   "loads take their level from event bits, as the source codes of MIDR 0x%" PRIx64
                   " are not known; if it shares another core's codes, name that with --cpu-model",
                   cpu->midr);
    else if (!table)
        notes_list(
            notes, NOTE, "spe_unknown_core", source->samples,
            "loads take their level from event bits, as the core is not known; name it with --cpu-model");
    else if (!(source->key.flags & SOURCE_SPE_CODE))
        notes_count(notes, NOTE, "spe_no_source", source->samples,
                    "loads have no data source packet, and take their level from event bits");
    else if (!spe_source_lookup(table, source->key.word))
        notes_list(notes, NOTE, "spe_unknown_source", source->samples,
                   "loads have source code 0x%" PRIx64 ", which their core's table lacks; it is kept in "
                   "spe_source, and the level comes from event bits",
                   source->key.word);
}

static bool reports_contention(const struct spe_decoder *decoder, const struct source *source)
{
    const struct spe_cpu *cpu = table_at(&decoder->cpus, source->key.spe_core);
    const uint64_t snoop_events = EVENT_SNOOPED | EVENT_MODIFIED;
    return (spe_cpu_table(cpu) && source->key.flags & SOURCE_SPE_CODE) ||
           (cpu->event_mask & snoop_events) == snoop_events;
}

static void name_model(struct spe_decoder *decoder)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, true);
    TABLE_FOREACH (const struct spe_cpu, cpu, &decoder->cpus) {
        const struct spe_core *core = spe_core_by_midr(cpu->midr);
        g_autofree char *hex = g_strdup_printf("0x%" PRIx64, cpu->midr);
        const char *name = recording_intern(decoder->recording, core ? core->name : hex);
        if (cpu->midr && !g_ptr_array_find(names, name, NULL))
            g_ptr_array_add(names, (char *)name);
    }
    if (names->len) {
        g_autofree char *joined = g_strjoinv("+", (char **)names->pdata);
        decoder->recording->machine.cpu_model = recording_intern(decoder->recording, joined);
    }
}

void spe_decoder_finish(struct spe_decoder *decoder)
{
    struct recording *recording = decoder->recording;
    bool loads = false, observable = false;
    TABLE_FOREACH (const struct source, source, &recording->sources.sources) {
        if (!(source->key.flags & SOURCE_SPE) || source->op != OP_LOAD)
            continue;
        loads = true;
        note_undecoded_loads(decoder, source);
        if (reports_contention(decoder, source))
            observable = recording_event(recording, source->key.event)->sees_contention = true;
    }
    if (loads && !observable)
        recording->unobservable = "the SPE loads have no source codes that can be read, and no snoop events; "
                                  "name the core with --cpu-model, or record on one that has a source table";
    notes_count(&recording->notes, WARNING, "spe_fragments", decoder->fragments,
                "pieces of SPE records are damaged, unterminated or without an operation, and were left out; "
                "perfmemdb dump shows them");
    notes_count(&recording->notes, NOTE, "spe_unknown_packets", decoder->unknown_packets,
                "SPE packets have an index that is not known, and were skipped; their records were kept");
    name_model(decoder);
}
