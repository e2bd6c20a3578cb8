// A program written against release 0.2. Its argument is the folder of that release's samples,
// which are the files that this program wrote then.
#include "client_0_2.kith.h"

#include <kith/animation.h>
#include <kith/cluster.h>
#include <kith/file.h>
#include <kith/host.h>
#include <kith/kith.h>
#include <kith/level.h>
#include <kith/netplay.h>
#include <kith/physics.h>
#include <kith/replay.h>
#include <kith/save.h>
#include <kith/scene.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define EXPECT(condition) expect(condition, #condition)
#define DO(call) EXPECT((call) == KITH_OK)

static void expect(bool holds, const char *text)
{
    if (holds) return;
    fprintf(stderr, "this does not hold: %s\n", text);
    exit(1);
}

void Clock_on_create(Clock self)
{
    chimed_emit_every(Clock_sim(self), Clock_entity(self), 5, (chimed_event){.worth = 2});
}

void Clock_on_chimed(Clock self, kith_entity sender, const chimed_event *event)
{
    (void)sender;
    kith_sim *sim = Clock_sim(self);
    Score_set_points(sim, Score_points(sim) + event->worth);
    Score_set_last(sim, Clock_entity(self));
}

KITH_UPDATE_LOCAL(Cooling, self, dt)
{
    self->heat--;
}

void Stroll_on_update(Stroll self, float dt)
{
    (void)dt;
    Stroll_set_walk(self, (kith_vec3){3 * kith_action(Stroll_sim(self), 0, "pace"), 0, 0});
}

static void warm(void *user, Warming run)
{
    (void)user;
    for (int i = 0; i < run.count; i++) run.heat[i] += run.rays[i];
}

static void shine(void *user, kith_sim *sim)
{
    Warming_each(sim, warm, user);
}

static kith_status set_up(kith_sim *sim, kith_report *report)
{
    kith_system sun = {.name = "sun", .function = shine, .before = {KITH_STAGE_BATCH}};
    DO(kith_add_named_system(sim, KITH_PHASE_UPDATE, &sun));
    return kith_register_schema(kith_sim_registry(sim), &client_0_2_schema, report);
}

static kith_entity the(kith_sim *sim, const char *name)
{
    return kith_first(sim, &(kith_query){.name = name});
}

static kith_status populate(void *user, kith_sim *sim)
{
    (void)user;
    return KITH_ATTACH(sim, the(sim, "Tower"), Sunlit, KITH_WITH(rays, 3));
}

static const char *folder;

static const char *sample(const char *name)
{
    static char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static kith_sim *open_square(void)
{
    kith_sim_def def = kith_default_sim_def();
    def.name = "square";
    kith_sim *sim = kith_sim_create(&def, NULL);
    EXPECT(sim && kith_add_physics(sim) == KITH_OK && set_up(sim, NULL) == KITH_OK);
    DO(kith_enter_level(sim, kith_level_read(sample("square.yaml"), NULL, NULL, NULL), NULL));
    DO(populate(NULL, sim));
    return sim;
}

static void walk(kith_sim *sim, int steps, kith_recorder *recorder)
{
    for (int i = 0; i < steps; i++) {
        DO(kith_set_action(sim, 0, "pace", 1));
        DO(kith_step(sim));
        EXPECT(!recorder || kith_record_step(recorder) == KITH_OK);
    }
}

static void expect_tower(kith_sim *sim, kith_entity tower, int steps)
{
    TowerView view;
    EXPECT(Tower_of(sim, tower, &view) && Tower_heat(view) == 100 + 2 * steps);
    EXPECT(kith_timer_steps_left(sim, tower, &chimed_type) == 5 - steps % 5);
}

static void expect_square(kith_sim *sim, int steps)
{
    float seconds = (float)steps / 60;
    EXPECT(kith_step_count(sim) == steps);
    expect_tower(sim, the(sim, "Tower"), steps);
    EXPECT(Score_points(sim) == 10 + steps / 5 * 2 && Score_last(sim) == the(sim, "Tower"));

    kith_mat4 cage;
    DO(kith_bone_matrix(sim, the(sim, "Lift"), "Cage", &cage));
    EXPECT(fabsf(cage.m[13] - 2 * seconds) < 1e-3F);
    EXPECT(fabsf(kith_world_position(sim, the(sim, "Lamp")).y - 2 * seconds) < 1e-3F);

    CharacterView hero;
    EXPECT(Character_of(sim, the(sim, "Hero"), &hero) && Character_onGround(hero));
    EXPECT(fabsf(Character_position(hero).x - 3 * seconds) < 0.06F);
    EXPECT(kith_world_position(sim, kith_first(sim, &(kith_query){.tag = "sign"})).y > 4.9F);
    kith_collider_hit hit;
    kith_ray down = {.origin = {5, 2, 5}, .direction = {0, -1, 0}, .length = 9};
    EXPECT(kith_cast_ray(sim, down, NULL, &hit) && fabsf(hit.distance - 2) < 1e-3F);
    EXPECT(!kith_cast_ray(sim, down, &(kith_collider_filter){.skipped_layers = 2}, NULL));
}

static void write_files(void)
{
    kith_sim *sim = open_square();
    kith_recorder *recorder = kith_recorder_create(sim, "square.replay", NULL);
    DO(kith_start_profile(sim));
    walk(sim, 32, recorder);
    DO(kith_recorder_finish(recorder));
    expect_square(sim, 32);
    EXPECT(kith_profile_rows(sim, NULL, 0) > 0);
    DO(kith_save_file(sim, "square.json"));
    DO(kith_save_file(sim, "square.sav"));

    kith_arena *arena = kith_arena_create(NULL);
    kith_entity tower = the(sim, "Tower");
    const void *bytes;
    size_t size;
    DO(kith_export_memory(sim, &tower, 1, KITH_SAVE_JSON, arena, &bytes, &size));
    DO(kith_write_file("tower.json", bytes, size, NULL));
    DO(kith_export_memory(sim, &tower, 1, KITH_SAVE_BINARY, arena, &bytes, &size));
    DO(kith_write_file("tower.export", bytes, size, NULL));
    kith_arena_destroy(arena);
    kith_sim_destroy(sim);
}

static void open_samples(const char *save, const char *export)
{
    kith_sim *sim = open_square();
    DO(kith_load_file(sim, sample(save)));
    expect_square(sim, 32);
    walk(sim, 10, NULL);
    expect_square(sim, 42);

    static char bytes[4096];
    FILE *file = fopen(sample(export), "rb");
    EXPECT(file != NULL);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    kith_entity copy;
    DO(kith_import_memory(sim, bytes, size, NULL, &copy, 1, NULL));
    expect_tower(sim, copy, 32);

    kith_replay *replay = kith_replay_open(sim, sample("square.replay"));
    EXPECT(replay != NULL);
    for (int i = 0; i < 20; i++) DO(kith_replay_step(replay, NULL));
    expect_square(sim, 20);
    kith_replay_close(replay);
    kith_sim_destroy(sim);
}

static void play_together(void)
{
    kith_sim *sims[] = {open_square(), open_square()};
    kith_netplay_def def = kith_default_netplay_def();
    def.steps = 30;
    def.host.timeout = def.host.patience = 1e6;
    kith_netplay *peers[2];
    for (int i = 0; i < 2; i++) {
        EXPECT((peers[i] = kith_netplay_create(sims[i], &def)) != NULL);
        def.invitation = kith_netplay_invitation(peers[0]);
    }
    time_t began = time(NULL);
    for (int tick = 0, finished = 0; finished < 2; tick++) {
        EXPECT(difftime(time(NULL), began) < 100);
        finished = 0;
        for (int i = 0; i < 2; i++) {
            DO(kith_netplay_advance(peers[i], tick / 60.0, &(kith_input){.actions = {1}}));
            finished += kith_netplay_info_of(peers[i]).stage == KITH_NETPLAY_FINISHED;
        }
    }
    EXPECT(kith_step_count(sims[1]) == 30 && kith_hash(sims[0]) == kith_hash(sims[1]));
    for (int i = 2; i-- > 0;) {
        kith_netplay_destroy(peers[i]);
        kith_sim_destroy(sims[i]);
    }
}

static void look_at_the_end(void *user, kith_host *host)
{
    expect_tower(kith_host_sim(host), the(kith_host_sim(host), "Tower"), 7);
    *(bool *)user = true;
}

static void run_as_a_game(char *program)
{
    bool ended = false;
    kith_host_def def = kith_default_host_def();
    def.level = "square.yaml";
    def.set_up = set_up;
    def.populate = populate;
    def.end = look_at_the_end;
    def.user = &ended;
    char flags[][16] = {"--headless", "--steps", "7", "--assets"};
    char *arguments[] = {program, flags[0], flags[1], flags[2], flags[3], (char *)folder, NULL};
    EXPECT(kith_main(6, arguments, &def) == 0 && ended);
}

int main(int argc, char **argv)
{
    EXPECT(argc == 2);
    folder = argv[1];
    write_files();
    open_samples("square.json", "tower.json");
    open_samples("square.sav", "tower.export");
    play_together();
    run_as_a_game(argv[0]);

    kith_cluster_def nowhere = kith_default_cluster_def();
    EXPECT(!kith_cluster_create(&nowhere, NULL) && kith_cluster_close(NULL, 0));
}
