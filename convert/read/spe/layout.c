#include "convert/read/spe/layout.h"

void spe_layouts_learn(struct spe_layouts *layouts, const uint8_t *bytes, struct spe_parse parse)
{
    if (parse.size > LAYOUT_BYTES)
        return;
    struct spe_layout layout = {.parse = parse};
    for (size_t at = 0; at < parse.size;) {
        size_t header_size = spe_headers[bytes[at]].type == SPE_EXTENDED ? 2 : 1;
        if (header_size == 2 && !bytes[at + 1]) /* its size depends on where it lies */
            return;
        struct spe_packet packet = spe_packet_at(bytes + at, parse.size - at, 0);
        memcpy((uint8_t *)layout.headers + at, bytes + at, header_size);
        memset((uint8_t *)layout.compared + at, UINT8_MAX, header_size);
        enum spe_field field = packet.type > SPE_END ? spe_field_of(packet) : SPE_FIELDS;
        if (field != SPE_FIELDS) {
            layout.present |= 1U << field;
            layout.payload_at[field] = (uint8_t)(at + header_size);
            for (size_t byte = header_size; byte < packet.size; byte++)
                layout.payload_bits[field] = layout.payload_bits[field] << 8 | UINT8_MAX;
            layout.op_class |= field == FIELD_OP ? packet.index << 8 : 0;
        }
        at += packet.size;
    }
    layouts->known[layouts->learnt++ % LAYOUTS_KEPT] = layout;
}
