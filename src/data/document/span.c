#include "data/document/span.h"

#include <yaml.h>

typedef struct span_search {
    const kith_document_text *text;
    yaml_parser_t parser;
    yaml_event_t event;
    size_t written_end; // of the latest event that stands for some text
} span_search;

static bool next_event(span_search *search)
{
    yaml_event_delete(&search->event);
    return yaml_parser_parse(&search->parser, &search->event) &&
           search->event.type != YAML_NO_EVENT;
}

// Converts libyaml's index, which counts characters, to a pointer.
static const char *character_at(const span_search *search, size_t index)
{
    const char *at = search->text->start;
    for (; index > 0 && at < search->text->end; index--)
        for (at++; at < search->text->end && (*at & 0xc0) == 0x80;) at++;
    return at;
}

// From a node's first event to its last.
static bool skip_node(span_search *search)
{
    for (int open = 0;;) {
        const yaml_event_t *event = &search->event;
        open += event->type == YAML_SEQUENCE_START_EVENT || event->type == YAML_MAPPING_START_EVENT;
        open -= event->type == YAML_SEQUENCE_END_EVENT || event->type == YAML_MAPPING_END_EVENT;
        if (event->type == YAML_SCALAR_EVENT || event->end_mark.index > event->start_mark.index)
            search->written_end = event->end_mark.index;
        if (open == 0) return true;
        if (!next_event(search)) return false;
    }
}

// A block scalar's marks include the line breaks after it.
static const char *written_end(const span_search *search)
{
    const char *end = character_at(search, search->written_end);
    while (end > search->text->start && strchr(" \t\r\n", end[-1])) end--;
    return end;
}

static void describe(const span_search *search, int depth, kith_span *span)
{
    const yaml_event_t *event = &search->event;
    *span = (kith_span){.depth = depth, .start = character_at(search, event->start_mark.index)};
    if (event->type == YAML_ALIAS_EVENT) {
        span->kind = KITH_SPAN_ALIAS;
    } else if (event->type == YAML_SCALAR_EVENT) {
        span->anchored = event->data.scalar.anchor;
    } else {
        bool map = event->type == YAML_MAPPING_START_EVENT;
        bool flow = map ? event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
                        : event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
        span->anchored = map ? event->data.mapping_start.anchor : event->data.sequence_start.anchor;
        span->kind = flow ? KITH_SPAN_FLOW : KITH_SPAN_BLOCK;
    }
}

// Goes on to the value of `key`, or to the map's end with `lacks_key` set.
static bool enter_map(span_search *search, const char *key, kith_span *span)
{
    while (next_event(search)) {
        const yaml_event_t *event = &search->event;
        if (event->type == YAML_MAPPING_END_EVENT) {
            span->end = character_at(search, event->end_mark.index);
            if (span->last_end) span->last_end = written_end(search);
            return span->lacks_key = true;
        }
        if (!span->last_end) span->key_column = (int)event->start_mark.column;
        span->last_end = span->start;
        bool wanted = event->type == YAML_SCALAR_EVENT &&
                      strcmp((const char *)event->data.scalar.value, key) == 0;
        if (!skip_node(search) || !next_event(search)) return false;
        if (wanted) return true;
        if (!skip_node(search)) return false;
    }
    return false;
}

static bool enter_list(span_search *search, int index)
{
    for (; next_event(search) && search->event.type != YAML_SEQUENCE_END_EVENT; index--) {
        if (index == 0) return true;
        if (!skip_node(search)) return false;
    }
    return false;
}

static bool descend(span_search *search, kith_document_path path, kith_span *span)
{
    for (int depth = 0;; depth++) {
        describe(search, depth, span);
        if (depth == path.count || span->kind == KITH_SPAN_SCALAR || span->kind == KITH_SPAN_ALIAS)
            break;
        const kith_document_step *step = &path.steps[depth];
        bool map = search->event.type == YAML_MAPPING_START_EVENT;
        if (map != (step->key != NULL) ||
            !(map ? enter_map(search, step->key, span) : enter_list(search, step->index)))
            return false;
        if (span->lacks_key) return true;
    }
    if (span->kind == KITH_SPAN_BLOCK && span->depth > 0 && path.steps[span->depth - 1].key) {
        const char *key_end = written_end(search);
        const char *colon = memchr(key_end, ':', (size_t)(span->start - key_end));
        if (colon) span->start = colon + 1;
    }
    if (!skip_node(search)) return false;
    span->end = written_end(search);
    if (span->end < span->start) span->end = span->start;
    return true;
}

bool kith_find_span(const kith_document_text *text, kith_document_path path, kith_span *span)
{
    span_search search = {.text = text};
    if (!yaml_parser_initialize(&search.parser)) return false;
    yaml_parser_set_input_string(&search.parser, (const unsigned char *)text->start,
                                 (size_t)(text->end - text->start));
    // The stream starts, then the document, then its root.
    bool found = true;
    for (int i = 0; i < 3; i++) found = found && next_event(&search);
    found = found && descend(&search, path, span);
    yaml_event_delete(&search.event);
    yaml_parser_delete(&search.parser);
    return found;
}
