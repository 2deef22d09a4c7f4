/* A whole conversion: inputs in, one database out. Inputs are decoded on other threads while this one
 * writes them to SQLite, in the order given. */
#pragma once

#include "convert/model/recording.h"
#include "convert/store/tables.h"
#include "convert/store/target.h"

/* What became of an input that could be read. */
struct input_outcome {
    const char *input; /* its name for messages */
    uint64_t trace_id;
    bool repeated;          /* the database had it already, as that trace */
    bool was_stored_before; /* and had it when the conversion began */
    bool is_stat;
    uint64_t accesses, other_samples, readings, contended_lines;
    struct table notes;
};

struct convert_request {
    const char *const *inputs; /* ends with NULL */
    const char *input_name;    /* if not NULL, it is shown and stored in place of the only input's path */
    struct target_request output;
    struct table labels;                /* of struct label, for every input */
    unsigned jobs;                      /* inputs decoded at once */
    bool keep_going;                    /* past a bad input */
    struct recording_options recording; /* the scratch folder is the output's */
    const char *const *symbol_folders;  /* ends with NULL, or is NULL */
    const char *kallsyms;               /* or NULL */

    /* Called on the converting thread, with `state`: */
    void (*progress)(void *state, const char *input, double fraction);
    void (*finished)(void *state, const struct input_outcome *outcome); /* only once the database is whole */
    void (*failed)(void *state, const GError *cause);                   /* with keep_going */
    void *state;
};

/* Fails, listing the choices, unless --cpu-model takes this. */
bool check_cpu_model(const char *model, GError **err);

/* The output appears only if this succeeds and has stored a trace. */
bool convert(const struct convert_request *request, GError **err);
