// What the examples share: a simulation that prints its problems, and a way to check a result.
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <kith/kith.h>

#include <stdio.h>
#include <stdlib.h>

#define EXPECT(condition) expect(condition, #condition)

static inline void expect(bool holds, const char *text)
{
    if (holds) return;
    fprintf(stderr, "this does not hold: %s\n", text);
    exit(1);
}

static inline void print_problem(void *user, const kith_error *problem)
{
    (void)user;
    fprintf(stderr, "%s\n", problem->message);
}

// `schema` may be null.
static inline kith_sim *open_example(const kith_schema *schema)
{
    kith_sim_def def = kith_default_sim_def();
    def.name = "example";
    def.on_problem = print_problem;
    kith_sim *sim = kith_sim_create(&def, NULL);
    EXPECT(sim &&
           (!schema || kith_register_schema(kith_sim_registry(sim), schema, NULL) == KITH_OK));
    return sim;
}

#endif
