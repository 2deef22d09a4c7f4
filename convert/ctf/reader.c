/* The ctf plugin's source reads the streams, the muxer orders their events, and a dialect takes them. */
#include "convert/ctf/reader.h"

#include "convert/ctf/dialect.h"
#include "convert/ctf/values.h"

struct reader {
    struct trace *trace;
    const struct ctf_dialect *dialect;
    void *state;
    GError **err;
};

static bool begin(struct reader *reader, const bt_stream *stream)
{
    const char *tracer = ctf_env_text(bt_stream_borrow_trace_const(stream), "tracer_name");
    if (g_strcmp0(tracer, ctf_exported.tracer) == 0)
        reader->dialect = &ctf_exported;
    else if (g_strcmp0(tracer, ctf_perf.tracer) == 0)
        reader->dialect = &ctf_perf;
    else
        return fail(
            reader->err,
            "is a CTF trace from %s; only those from perf data convert and perfmemdb export can be read",
            tracer ?: "an unnamed tracer");
    return reader->dialect->begin(&reader->state, reader->trace, stream, reader->err);
}

static uint64_t clock_of(const bt_message *event)
{
    return bt_message_event_borrow_stream_class_default_clock_class_const(event)
               ? bt_clock_snapshot_get_value(bt_message_event_borrow_default_clock_snapshot_const(event))
               : 0;
}

static bool take(struct reader *reader, const bt_message *message)
{
    bt_message_type type = bt_message_get_type(message);
    if (type == BT_MESSAGE_TYPE_STREAM_BEGINNING && !reader->dialect)
        return begin(reader, bt_message_stream_beginning_borrow_stream_const(message));
    return type != BT_MESSAGE_TYPE_EVENT ||
           reader->dialect->event(reader->state, bt_message_event_borrow_event_const(message),
                                  clock_of(message), reader->err);
}

static bt_graph_simple_sink_component_consume_func_status consume(bt_message_iterator *iterator, void *state)
{
    struct reader *reader = state;
    bt_message_array_const messages;
    uint64_t count;
    bt_message_iterator_next_status status = bt_message_iterator_next(iterator, &messages, &count);
    if (status != BT_MESSAGE_ITERATOR_NEXT_STATUS_OK)
        return (int)status; /* the library's statuses share their numbers */
    bool ok = trace_check(reader->trace, reader->err);
    for (uint64_t i = 0; i < count; i++) {
        ok = ok && take(reader, messages[i]);
        bt_message_put_ref(messages[i]);
    }
    return ok ? BT_GRAPH_SIMPLE_SINK_COMPONENT_CONSUME_FUNC_STATUS_OK
              : BT_GRAPH_SIMPLE_SINK_COMPONENT_CONSUME_FUNC_STATUS_ERROR;
}

static int add_source(struct graph *graph, const char *folder, const bt_component_source **source)
{
    g_autoptr(bt_value) parameters = bt_value_map_create();
    bt_value *inputs;
    bt_value_map_insert_empty_array_entry(parameters, "inputs", &inputs);
    bt_value_array_append_string_element(inputs, folder);
    return bt_graph_add_source_component(
        graph->graph, bt_plugin_borrow_source_component_class_by_name_const(graph->ctf, "fs"), "files",
        parameters, BT_LOGGING_LEVEL_NONE, source);
}

static int run(struct graph *graph, const bt_component_source *source, struct reader *reader)
{
    const bt_component_filter *muxer;
    const bt_component_sink *sink;
    int status = bt_graph_add_filter_component(
        graph->graph, bt_plugin_borrow_filter_component_class_by_name_const(graph->utils, "muxer"), "muxer",
        NULL, BT_LOGGING_LEVEL_NONE, &muxer);
    /* The muxer adds a port whenever one is connected. */
    for (uint64_t i = 0; !status && i < bt_component_source_get_output_port_count(source); i++)
        status = bt_graph_connect_ports(graph->graph,
                                        bt_component_source_borrow_output_port_by_index_const(source, i),
                                        bt_component_filter_borrow_input_port_by_index_const(muxer, i), NULL);
    return status
               ?: (int)bt_graph_add_simple_sink_component(graph->graph, "rows", NULL, consume, NULL, reader, &sink)
               ?: (int)bt_graph_connect_ports(graph->graph,
                                              bt_component_filter_borrow_output_port_by_index_const(muxer, 0),
                                              bt_component_sink_borrow_input_port_by_index_const(sink, 0), NULL)
               ?: (int)bt_graph_run(graph->graph);
}

static bool read_events(const char *folder, struct reader *reader, GError **err)
{
    SCOPED_GRAPH graph;
    const bt_component_source *source;
    return graph_open(&graph, err) &&
           graph_check(add_source(&graph, folder, &source),
                       "the CTF metadata is damaged, or a file beside it is cut off or no stream", err) &&
           graph_check(run(&graph, source, reader), "a CTF stream is damaged", err);
}

bool ctf_read(const struct input *input, struct trace *trace, GError **err)
{
    struct reader reader = {.trace = trace, .err = err};
    trace->format = "ctf";
    /* The library takes metadata without streams for damage, but perf writes that when it has no samples. */
    bool ok = input->files.count == 1 || read_events(input->ctf_folder, &reader, err);
    if (!reader.dialect)
        return ok && fail(err, "the CTF trace has no streams; if perf data convert wrote it, convert the "
                               "perf.data itself, since Arm SPE and other AUX data are left out");
    ok = ok && (!reader.dialect->end || reader.dialect->end(reader.state, input->size, err));
    reader.dialect->free(reader.state);
    return ok;
}
