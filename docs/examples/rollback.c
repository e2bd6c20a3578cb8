// Player 1's input comes three steps late, and the session corrects for it.
#include "example.h"
#include "rollback.kith.h"

void Runner_on_update(Runner self, float dt)
{
    (void)dt;
    Runner_set_x(self, Runner_x(self) + kith_action(Runner_sim(self), Runner_player(self), "run"));
}

int main(void)
{
    kith_sim *sim = open_example(&rollback_schema);
    kith_entity remote = Racer_spawn(sim, (RacerInit){KITH_WITH(player, 1)});
    kith_session_def def = kith_default_session_def();
    kith_session *session = kith_session_create(sim, &def);
    kith_input running = {0};
    running.actions[kith_action_number(sim, "run")] = 1;

    for (int step = 0; step < 3; step++) {
        EXPECT(kith_session_add_input(session, 0, step, &running) == KITH_OK);
        EXPECT(kith_session_advance(session) == KITH_OK);
    }
    for (int step = 0; step < 3; step++)
        EXPECT(kith_session_add_input(session, 1, step, &running) == KITH_OK);
    EXPECT(kith_session_correct(session) == KITH_OK);

    RunnerView runner;
    EXPECT(Runner_of(sim, remote, &runner) && Runner_x(runner) == 3);
    kith_session_destroy(session);
    kith_sim_destroy(sim);
}
