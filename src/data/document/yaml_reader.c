// Builds values from libyaml's events. An alias shares what its anchor built, and counts against
// the limits as a copy, because whoever walks the document will meet it as one.
#include <kith/document.h>

#include "core/base/text.h"
#include "data/document/yaml_errors.h"
#include "data/document/yaml_scalar.h"

// libyaml compares each %TAG directive with all before it.
enum { MAX_TAG_DIRECTIVES = 100 };

typedef struct yaml_size {
    size_t values, text;
} yaml_size;

typedef struct yaml_node {
    kith_value value;
    int height; // how deep its lists and maps nest
} yaml_node;

typedef struct yaml_anchor {
    const char *name;
    size_t position; // of its latest definition, which hides earlier ones
    bool complete;
    yaml_node node;
    yaml_size size;
} yaml_anchor;

typedef struct yaml_reader {
    kith_document_builder builder;
    yaml_parser_t parser;
    yaml_event_t event;
    yaml_size size; // so far
    KITH_ARRAY(yaml_anchor) anchors;
    kith_index anchors_by_name;
    // libyaml counts characters, not bytes, so this follows its marks through the text.
    const char *cursor;
    size_t cursor_index;
    int brackets; // how many [ and { are open
} yaml_reader;

static const char *move_to(yaml_reader *reader, yaml_mark_t mark)
{
    const char *end = reader->builder.text.end;
    for (; reader->cursor_index < mark.index && reader->cursor < end; reader->cursor_index++)
        while (++reader->cursor < end && ((unsigned char)*reader->cursor & 0xc0) == 0x80) continue;
    return reader->cursor;
}

// Inside brackets a comment can swallow a whole item, and leave no empty value to show for it.
static void check_gap(yaml_reader *reader, yaml_mark_t previous_end)
{
    const yaml_event_t *event = &reader->event;
    if (reader->brackets > 0) {
        const char *start = move_to(reader, previous_end);
        kith_warn_of_lost_items(start, move_to(reader, event->start_mark),
                                kith_yaml_origin(&reader->builder.text, previous_end),
                                reader->builder.report);
    }
    if (event->type == YAML_SEQUENCE_START_EVENT)
        reader->brackets += event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    else if (event->type == YAML_MAPPING_START_EVENT)
        reader->brackets += event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
    else if (event->type == YAML_SEQUENCE_END_EVENT || event->type == YAML_MAPPING_END_EVENT)
        reader->brackets -= reader->brackets > 0;
}

static kith_status advance(yaml_reader *reader)
{
    yaml_mark_t previous_end = reader->event.end_mark;
    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(&reader->parser, &reader->event)) {
        check_gap(reader, previous_end);
        return KITH_OK;
    }
    kith_report_yaml_problem(&reader->parser, &reader->builder.text, reader->builder.report);
    bool memory = reader->parser.error == YAML_MEMORY_ERROR || !reader->parser.problem;
    return memory ? KITH_ERROR_MEMORY : KITH_ERROR_SYNTAX;
}

static kith_origin here(const yaml_reader *reader)
{
    return kith_yaml_origin(&reader->builder.text, reader->event.start_mark);
}

static kith_origin *keep_origin(const yaml_reader *reader)
{
    kith_origin origin = here(reader);
    return kith_arena_copy(reader->builder.arena, &origin, sizeof origin);
}

static kith_status grow(yaml_reader *reader, yaml_size size, const kith_origin *origin)
{
    reader->size.values += size.values;
    reader->size.text += size.text;
    if (reader->size.values > KITH_MAX_YAML_VALUES)
        return KITH_FAIL(reader->builder.report, KITH_ERROR_LIMIT, origin,
                         "more than the limit of %d keys and values, with aliases expanded",
                         KITH_MAX_YAML_VALUES);
    if (reader->size.text > KITH_MAX_YAML_TEXT)
        return KITH_FAIL(reader->builder.report, KITH_ERROR_LIMIT, origin,
                         "more than the limit of %zu MiB of text, with aliases expanded",
                         KITH_MAX_YAML_TEXT >> 20);
    return KITH_OK;
}

// -1 if there is none.
static int find_anchor(const yaml_reader *reader, const char *name)
{
    uint64_t hash = kith_hash_text(name, reader->builder.seed);
    for (kith_probe probe = kith_probe_for(&reader->anchors_by_name, hash);
         reader->anchors.count > 0 && kith_probe_next(&probe);)
        if (kith_streq(reader->anchors.items[probe.number].name, name)) return (int)probe.number;
    return -1;
}

static kith_status open_anchor(yaml_reader *reader, const char *name, int *number)
{
    const kith_allocator *allocator = kith_arena_allocator(reader->builder.arena);
    *number = find_anchor(reader, name);
    if (*number < 0) {
        *number = reader->anchors.count;
        yaml_anchor anchor = {.name = kith_arena_string(reader->builder.arena, name)};
        if (!anchor.name || !kith_index_reserve(allocator, &reader->anchors_by_name, *number + 1) ||
            !KITH_PUSH(allocator, &reader->anchors, anchor))
            return KITH_OUT_OF_MEMORY(reader->builder.report);
        kith_index_insert(&reader->anchors_by_name, kith_hash_text(name, reader->builder.seed),
                          (uint32_t)*number);
    }
    reader->anchors.items[*number].position = reader->event.start_mark.index;
    reader->anchors.items[*number].complete = false;
    return KITH_OK;
}

static kith_status read_alias(yaml_reader *reader, int depth, yaml_node *node)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    kith_origin origin = here(reader);
    int number = find_anchor(reader, name);
    if (number < 0) {
        kith_suggestion suggestion = {.written = name};
        for (int i = 0; i < reader->anchors.count; i++)
            kith_suggest(&suggestion, reader->anchors.items[i].name);
        return KITH_FAIL(reader->builder.report, KITH_ERROR_UNKNOWN, &origin,
                         "the alias *%.100s has no anchor before it%s", name,
                         kith_suggestion_text(&suggestion));
    }
    const yaml_anchor *anchor = &reader->anchors.items[number];
    if (!anchor->complete)
        return KITH_FAIL(reader->builder.report, KITH_ERROR_VALUE, &origin,
                         "the alias *%.100s is inside what it names, which makes a cycle", name);
    *node = anchor->node;
    KITH_TRY(kith_document_check_depth(&reader->builder, depth + node->height, &origin));
    return grow(reader, anchor->size, &origin);
}

static kith_status read_scalar(yaml_reader *reader, kith_origin *origin, yaml_node *node)
{
    const char *bytes = (const char *)reader->event.data.scalar.value;
    size_t length = reader->event.data.scalar.length;
    if (memchr(bytes, 0, length))
        return KITH_FAIL(reader->builder.report, KITH_ERROR_SYNTAX, origin,
                         "this string holds \\0, and strings cannot hold a zero");
    KITH_TRY(grow(reader, (yaml_size){.text = length}, origin));
    const char *text = kith_document_string(&reader->builder, bytes, length);
    if (!text) return KITH_OUT_OF_MEMORY(reader->builder.report);
    if (reader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE)
        kith_warn_of_lost_hash(text, move_to(reader, reader->event.end_mark),
                               reader->builder.text.end, origin, reader->builder.report);
    return kith_resolve_yaml_scalar(
        &reader->builder, text, (const char *)reader->event.data.scalar.tag,
        reader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE, origin, &node->value);
}

static kith_status read_node(yaml_reader *reader, int depth, yaml_node *node);

// Reads the node of the current event as a part of `parent`, which is at `depth`.
static kith_status read_child(yaml_reader *reader, int depth, yaml_node *parent, kith_value *value)
{
    yaml_node child = {0};
    KITH_TRY(read_node(reader, depth + 1, &child));
    if (parent->height <= child.height) parent->height = child.height + 1;
    *value = child.value;
    return advance(reader);
}

static kith_status read_list(yaml_reader *reader, int depth, yaml_node *node)
{
    int first = reader->builder.open.count;
    while (reader->event.type != YAML_SEQUENCE_END_EVENT) {
        kith_member item = {0};
        KITH_TRY(read_child(reader, depth, node, &item.value));
        KITH_TRY(kith_document_add(&reader->builder, item));
    }
    return kith_document_close_list(&reader->builder, first, &node->value);
}

static kith_status read_key(yaml_reader *reader, int depth, yaml_node *map, kith_member *member)
{
    kith_report *report = reader->builder.report;
    // An alias's value has the anchor's origin, and a key needs its own.
    bool alias = reader->event.type == YAML_ALIAS_EVENT;
    if (alias && !(member->origin = keep_origin(reader))) return KITH_OUT_OF_MEMORY(report);
    // `{a}` is YAML for `{a: null}`, but is nearly always a typo: `{hp:9}`, `{x: 1,5}`.
    bool no_colon = reader->parser.state == YAML_PARSE_FLOW_MAPPING_EMPTY_VALUE_STATE;
    kith_value key;
    KITH_TRY(read_child(reader, depth, map, &key));
    if (!alias) member->origin = key.origin;
    if (key.kind == KITH_VALUE_LIST || key.kind == KITH_VALUE_MAP)
        return KITH_FAIL(report, KITH_ERROR_TYPE, member->origin,
                         "a list or a map cannot be a key; put text with brackets in quotes");
    member->key = key.kind == KITH_VALUE_STRING ? key.as.string : key.origin->spelling;
    if (!no_colon) return KITH_OK;
    return KITH_FAIL(report, KITH_ERROR_SYNTAX, member->origin, "\"%.100s\" has no value; %s",
                     member->key,
                     strchr(member->key, ':')
                         ? "put a space after the colon"
                         : "inside { } a comma ends a value, so write decimals with a point, and "
                           "text with a comma in quotes");
}

static kith_status add_merged(yaml_reader *reader, const kith_member *merge)
{
    bool several = merge->value.kind == KITH_VALUE_LIST;
    for (int i = 0; i < (several ? merge->value.count : 1); i++) {
        const kith_value *map = several ? &merge->value.as.items[i] : &merge->value;
        if (map->kind != KITH_VALUE_MAP)
            return KITH_FAIL(reader->builder.report, KITH_ERROR_TYPE, merge->origin,
                             "\"<<\" merges a map or a list of maps, such as *name or [*a, *b]");
        KITH_TRY(grow(reader, (yaml_size){.values = (size_t)map->count}, merge->origin));
        for (int j = 0; j < map->count; j++)
            KITH_TRY(kith_document_add(&reader->builder, map->as.members[j]));
    }
    return KITH_OK;
}

static kith_status read_map(yaml_reader *reader, int depth, yaml_node *node)
{
    kith_document_builder *builder = &reader->builder;
    int first = builder->open.count;
    kith_member merge = {0};
    while (reader->event.type != YAML_MAPPING_END_EVENT) {
        kith_member member = {0};
        KITH_TRY(read_key(reader, depth, node, &member));
        KITH_TRY(read_child(reader, depth, node, &member.value));
        if (!member.origin->spelling || !kith_streq(member.key, "<<"))
            KITH_TRY(kith_document_add(builder, member));
        else if (!merge.key)
            merge = member;
        else
            return KITH_FAIL(builder->report, KITH_ERROR_DUPLICATE, member.origin,
                             "duplicate key \"<<\"; to merge several maps write <<: [*a, *b]");
    }
    int first_merged = builder->open.count;
    if (merge.key) KITH_TRY(add_merged(reader, &merge));
    return kith_document_close_map(builder, first, first_merged, &node->value);
}

static kith_status read_content(yaml_reader *reader, int depth, yaml_node *node)
{
    const yaml_event_t *event = &reader->event;
    kith_origin *origin = keep_origin(reader);
    if (!origin) return KITH_OUT_OF_MEMORY(reader->builder.report);
    KITH_TRY(grow(reader, (yaml_size){.values = 1}, origin));
    if (event->type == YAML_SCALAR_EVENT) return read_scalar(reader, origin, node);

    bool map = event->type == YAML_MAPPING_START_EVENT;
    const yaml_char_t *tag = map ? event->data.mapping_start.tag : event->data.sequence_start.tag;
    KITH_TRY(kith_expect_yaml_tag((const char *)tag, map ? "map" : "seq", origin,
                                  reader->builder.report));
    KITH_TRY(kith_document_check_depth(&reader->builder, depth + 1, origin));
    *node = (yaml_node){.value.origin = origin, .height = 1};
    KITH_TRY(advance(reader));
    return map ? read_map(reader, depth, node) : read_list(reader, depth, node);
}

static const char *anchor_of(const yaml_event_t *event)
{
    if (event->type == YAML_SCALAR_EVENT) return (const char *)event->data.scalar.anchor;
    return (const char *)(event->type == YAML_MAPPING_START_EVENT
                              ? event->data.mapping_start.anchor
                              : event->data.sequence_start.anchor);
}

// Starts at the node's first event, and stops at its last.
static kith_status read_node(yaml_reader *reader, int depth, yaml_node *node)
{
    if (reader->event.type == YAML_ALIAS_EVENT) return read_alias(reader, depth, node);
    const char *name = anchor_of(&reader->event);
    if (!name) return read_content(reader, depth, node);

    size_t position = reader->event.start_mark.index;
    yaml_size before = reader->size;
    int number;
    KITH_TRY(open_anchor(reader, name, &number));
    KITH_TRY(read_content(reader, depth, node));
    yaml_anchor *anchor = &reader->anchors.items[number];
    if (anchor->position != position) return KITH_OK;
    anchor->complete = true;
    anchor->node = *node;
    anchor->size =
        (yaml_size){reader->size.values - before.values, reader->size.text - before.text};
    return KITH_OK;
}

static kith_status check_directives(const kith_document_text *text, kith_report *report)
{
    int count = 0;
    for (const char *at = text->start; (at = memchr(at, '%', (size_t)(text->end - at))); at++) {
        // A byte above ASCII may end a Unicode line break, which libyaml also recognises.
        bool starts_line = at == text->start || (signed char)at[-1] < ' ';
        count += starts_line && kith_bytes_start_with(at, text->end, "%TAG");
        if (count <= MAX_TAG_DIRECTIVES) continue;
        kith_origin origin = kith_origin_in_text(text, at);
        return KITH_FAIL(report, KITH_ERROR_LIMIT, &origin,
                         "more than the limit of %d %%TAG directives", MAX_TAG_DIRECTIVES);
    }
    return KITH_OK;
}

static kith_status read_stream(yaml_reader *reader, yaml_node *root)
{
    const kith_document_text *text = &reader->builder.text;
    kith_report *report = reader->builder.report;
    KITH_TRY(check_directives(text, report));
    reader->cursor = text->start;
    if (!yaml_parser_initialize(&reader->parser)) return KITH_OUT_OF_MEMORY(report);
    yaml_parser_set_encoding(&reader->parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&reader->parser, (const unsigned char *)text->start,
                                 (size_t)(text->end - text->start));

    KITH_TRY(advance(reader)); // to the stream's start
    root->value.origin = keep_origin(reader);
    if (!root->value.origin) return KITH_OUT_OF_MEMORY(report);
    KITH_TRY(advance(reader)); // to the document's start
    if (reader->event.type == YAML_STREAM_END_EVENT) return KITH_OK;
    KITH_TRY(advance(reader));
    KITH_TRY(read_node(reader, 0, root));
    KITH_TRY(advance(reader)); // to the document's end
    KITH_TRY(advance(reader));
    if (reader->event.type == YAML_STREAM_END_EVENT) return KITH_OK;
    kith_origin origin = here(reader);
    return KITH_FAIL(report, KITH_ERROR_SYNTAX, &origin,
                     "a second document starts here, and a file holds one; remove the \"---\", "
                     "or make the documents items of one list");
}

kith_status kith_parse_yaml(kith_arena *arena, const char *name, const char *text, size_t size,
                            kith_value *document, kith_report *report)
{
    yaml_reader reader = {0};
    yaml_node root = {0};
    kith_status status =
        kith_document_begin(&reader.builder, arena, name, text, size, KITH_MAX_YAML_SIZE, report);
    if (status == KITH_OK) status = read_stream(&reader, &root);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    kith_free(kith_arena_allocator(arena), reader.anchors.items);
    kith_index_free(kith_arena_allocator(arena), &reader.anchors_by_name);
    kith_document_end(&reader.builder);
    *document = status == KITH_OK ? root.value : kith_value_null();
    return status;
}
