#include "convert/read/spe/raw.h"

#include "convert/read/input/window.h"
#include "convert/read/spe/decoder.h"

static bool read_records(struct spe_decoder *decoder, uint16_t core, const struct input_file *file,
                         GError **err)
{
    SCOPED_WINDOW window = {.file = file};
    struct spe_scanner scanner = {0};
    int32_t tid = NO_ID;
    for (bool last = false; !last;) {
        size_t left = MIN(file->size - scanner.offset, WINDOW_SIZE);
        const uint8_t *bytes = window_at(&window, scanner.offset, left, err);
        if (!bytes || !recording_check(decoder->recording, err))
            return false;
        last = scanner.offset + left == file->size;
        for (struct spe_record record; spe_scan(&scanner, &bytes, &left, last, &record);) {
            struct sample *sample = room_for_sample(decoder->recording, 0);
            spe_decode(decoder, &record, core, sample);
            sample->tid = tid = sample->tid == NO_ID ? tid : sample->tid;
        }
        decoder->recording->bytes_read = scanner.offset;
    }
    if (scanner.lost && !scanner.damaged &&
        !recording_damaged(decoder->recording, err, "truncated", file->size,
                           "the buffer ends inside a record"))
        return false;
    return emit_input_end(decoder->recording, NULL, err) &&
           spe_decoder_tally(decoder, &scanner, scanner.first_bad_offset, err);
}

bool spe_read_raw(const struct input *input, struct recording *recording, GError **err)
{
    recording->format = "spe";
    recording->machine.arch = "aarch64";
    TABLE_ADD(&recording->events, (struct event){.name = "arm_spe"});

    __attribute__((cleanup(spe_decoder_free))) struct spe_decoder decoder;
    spe_decoder_init(&decoder, recording);
    uint16_t core;
    if (!spe_decoder_core(&decoder, (struct spe_cpu){.event = 1}, &core, err) ||
        !read_records(&decoder, core, input_main_file(input), err))
        return false;
    spe_decoder_finish(&decoder);
    return true;
}
