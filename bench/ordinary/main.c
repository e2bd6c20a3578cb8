// usage: kith-ordinary [frame | most | hash]
// With no argument, prints each case and its best time in microseconds, for compare.sh.
#include "game.h"
#include "measure.h"
#include "ordinary.kith.h"

#include <kith/save.h>
#include <kith/scene.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GAME_SIZE = 20000, MANY = 100000 };

typedef struct trial {
    kith_sim *sim;
    kith_entity hero, *entities;
    kith_checkpoint *checkpoint;
    kith_arena *arena;
    const void *bytes;
    size_t size;
} trial;

static void report(const char *name, void (*run)(void *user), void *user, int rounds)
{
    printf("%s %.3f\n", name, best_time(run, user, rounds) * 1e6);
}

static void report_frame(void)
{
    game played = open_game(GAME_SIZE);
    start_session(&played);
    report("session_frame", play_frame, &played, 30);
    close_game(&played);
}

static void save_json(void *user)
{
    trial *self = user;
    kith_arena_destroy(self->arena);
    self->arena = kith_arena_create(NULL);
    check(self->sim,
          kith_save_memory(self->sim, KITH_SAVE_JSON, self->arena, &self->bytes, &self->size));
}

static void load_json(void *user)
{
    trial *self = user;
    check(self->sim, kith_load_memory(self->sim, self->bytes, self->size));
}

static void report_json(void)
{
    game played = open_game(GAME_SIZE);
    trial self = {.sim = played.sim};
    uint64_t hash = kith_hash(self.sim);
    report("json_save", save_json, &self, 4);
    report("json_load", load_json, &self, 4);
    require(kith_hash(self.sim) == hash, "the JSON save changed the state");
    kith_arena_destroy(self.arena);
    close_game(&played);
}

static void toggle_and_step(void *user)
{
    trial *self = user;
    bool named = kith_view(self->sim, self->hero, &kith_Named_behavior, NULL);
    check(self->sim,
          (named ? kith_detach : kith_attach)(self->sim, self->hero, &kith_Named_behavior));
    step_sim(self->sim);
}

static void find_hero(void *user)
{
    trial *self = user;
    kith_entity found;
    require(kith_find_all(self->sim, &(kith_query){.tag = "player"}, &found, 1) == 1,
            "the hero was not found");
}

static void step_and_go_back(void *user)
{
    trial *self = user;
    check(self->sim, kith_checkpoint_take(self->checkpoint));
    step_sim(self->sim);
    check(self->sim, kith_rollback(self->checkpoint));
    drain_uploads(self->sim);
}

// A hundred walkers beside a hundred thousand nodes that never change.
static void report_still_world(void)
{
    trial self = {.sim = open_sim()};
    check(self.sim, kith_add_scene(self.sim));
    for (int i = 0; i < MANY; i++) {
        Scenery_spawn(self.sim, (SceneryInit){0});
        if (i % 1000 == 0) self.hero = Walker_spawn(self.sim, (WalkerInit){0});
    }
    check(self.sim, kith_add_tag(self.sim, self.hero, "player"));
    step_sim(self.sim);
    drain_uploads(self.sim);
    self.checkpoint = kith_checkpoint_create(self.sim);
    report("still_attach", toggle_and_step, &self, 30);
    report("still_tag", find_hero, &self, 30);
    report("still_rollback", step_and_go_back, &self, 30);
    kith_sim_destroy(self.sim);
}

static void step_and_place(void *sim)
{
    step_sim(sim);
    drain_uploads(sim);
}

static void attach_and_detach(void *user)
{
    trial *self = user;
    for (int i = 0; i < MANY; i += 10)
        check(self->sim, kith_attach(self->sim, self->entities[i], &Fuse_behavior));
    for (int i = 0; i < MANY; i += 10)
        check(self->sim, kith_detach(self->sim, self->entities[i], &Fuse_behavior));
}

static void report_many_movers(void)
{
    trial self = {.sim = open_sim(), .entities = allocate(MANY, sizeof(kith_entity))};
    check(self.sim, kith_add_scene(self.sim));
    for (int i = 0; i < MANY; i++)
        self.entities[i] = Drifter_spawn(self.sim, (DrifterInit){KITH_WITH(velocity, {1, 0, 2})});
    report("node_batch", step_sim, self.sim, 20);
    report("node_matrices", step_and_place, self.sim, 20);
    report("attach_detach", attach_and_detach, &self, 5);
    kith_sim_destroy(self.sim);
    free(self.entities);
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// By the median frame, and to within 2%.
static void report_most_in_a_frame(void)
{
    int fits = 0;
    for (int low = 2000, high = 400000; high > low + low / 50;) {
        int size = (low + high) / 2 < 2 * low ? (low + high) / 2 : 2 * low;
        game played = open_game(size);
        start_session(&played);
        double times[21];
        for (int i = 0; i < 21; i++) times[i] = best_time(play_frame, &played, 1);
        qsort(times, 21, sizeof *times, compare_times);
        if (times[10] <= 1.0 / 60) fits = kith_entity_count(played.sim);
        *(times[10] <= 1.0 / 60 ? &low : &high) = size;
        close_game(&played);
    }
    printf("%d\n", fits);
}

int main(int argc, char **argv)
{
    if (argc == 1) {
        report_frame();
        report_json();
        report_still_world();
        report_many_movers();
    } else if (strcmp(argv[1], "frame") == 0) {
        report_frame();
    } else if (strcmp(argv[1], "most") == 0) {
        report_most_in_a_frame();
    } else {
        require(strcmp(argv[1], "hash") == 0, "usage: kith-ordinary [frame | most | hash]");
        game played = open_game(GAME_SIZE);
        printf("%016" PRIx64 "\n", kith_hash(played.sim));
        close_game(&played);
    }
    return 0;
}
