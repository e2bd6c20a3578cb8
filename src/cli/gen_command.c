// kith gen: compiles schemas to C.
#include "cli/commands.h"
#include "core/base/arena.h"
#include "core/base/text.h"
#include "core/os/atomic_file.h"
#include "core/os/files.h"
#include "schema/compiler.h"

#include <limits.h>
#include <stdio.h>

typedef struct gen_job {
    const char *folder, *depfile;
    bool module;
    kith_compiled_schema *schemas;
    int count;
    kith_report report;
} gen_job;

// A file that would not change keeps its time, so that what includes it is not rebuilt.
static kith_status write_output(gen_job *job, const char *stem, char extension, const char *text)
{
    char path[KITH_PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s.kith.%c", job->folder, stem, extension);
    kith_buffer old = {0};
    bool same = kith_read_file(path, strlen(text), NULL, &old, NULL) == KITH_OK && old.data &&
                kith_streq(old.data, text);
    kith_buffer_free(&old);
    return same ? KITH_OK : kith_write_file(path, text, strlen(text), &job->report);
}

static void put_make_word(kith_buffer *rules, const char *word)
{
    for (; *word; word++) {
        if (*word == ' ' || *word == '#') kith_buffer_text(rules, "\\");
        if (*word == '$') kith_buffer_text(rules, "$");
        kith_buffer_append(rules, word, 1);
    }
}

static kith_status write_depfile(gen_job *job)
{
    kith_buffer rules = {0};
    for (int i = 0; i < job->count; i++) {
        const kith_compiled_schema *schema = &job->schemas[i];
        put_make_word(&rules, job->folder);
        kith_buffer_text(&rules, "/");
        put_make_word(&rules, schema->stem);
        kith_buffer_text(&rules, ".kith.c:");
        for (int input = 0; input < schema->input_count; input++) {
            kith_buffer_text(&rules, " ");
            put_make_word(&rules, schema->inputs[input]);
        }
        kith_buffer_text(&rules, "\n");
    }
    kith_status status = rules.failed
                             ? KITH_OUT_OF_MEMORY(&job->report)
                             : kith_write_file(job->depfile, rules.data, rules.size, &job->report);
    kith_buffer_free(&rules);
    return status;
}

// Nothing is written until every schema has compiled.
static kith_status generate(gen_job *job, char **paths, kith_arena *arena)
{
    job->schemas = arena ? KITH_NEW(arena, kith_compiled_schema, job->count) : NULL;
    if (!job->schemas) return KITH_OUT_OF_MEMORY(&job->report);
    for (int i = 0; i < job->count; i++) {
        KITH_TRY(kith_compile_schema(paths[i], job->module, arena, &job->schemas[i], &job->report));
        for (int earlier = 0; earlier < i; earlier++)
            if (kith_streq(job->schemas[earlier].stem, job->schemas[i].stem))
                return KITH_FAIL(&job->report, KITH_ERROR_DUPLICATE,
                                 &(kith_origin){.file = paths[i]},
                                 "%s would also generate %s.kith.h; rename one", paths[earlier],
                                 job->schemas[i].stem);
    }
    KITH_TRY(kith_make_folders(job->folder, &job->report));
    for (int i = 0; i < job->count; i++) {
        KITH_TRY(write_output(job, job->schemas[i].stem, 'h', job->schemas[i].header));
        KITH_TRY(write_output(job, job->schemas[i].stem, 'c', job->schemas[i].source));
    }
    return job->depfile ? write_depfile(job) : KITH_OK;
}

int run_generator(int argc, char **argv, bool module)
{
    gen_job job = {.module = module, .report.on_problem = kith_print_problem};
    const option options[] = {
        {"-o", "DIR", "the folder to write into; made if need be", .text = &job.folder},
        {"--depfile", "FILE", "also write the imports as rules for make", .text = &job.depfile},
        {0},
    };
    command_line line = {
        .usage = "kith gen SCHEMA... -o DIR",
        .summary = "Compiles each NAME.kith to NAME.kith.h and NAME.kith.c. List the schemas that\n"
                   "they import as well.",
        .options = options,
        .least_operands = 1,
        .most_operands = INT_MAX,
    };
    if (!kith_parse_arguments(&line, argc, argv)) return line.exit_status;
    if (!job.folder || !*job.folder)
        return kith_usage_error(&line, "give the output folder with -o");

    job.count = line.operand_count;
    kith_arena *arena = kith_arena_create(NULL);
    kith_status status = generate(&job, line.operands, arena);
    kith_arena_destroy(arena);
    return status == KITH_OK ? EXIT_GOOD : EXIT_BAD_INPUT;
}

int gen_command(int argc, char **argv)
{
    return run_generator(argc, argv, false);
}
