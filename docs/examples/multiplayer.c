// A server and a client in one program, over loopback. A real game runs them in two.
#include "example.h"
#include "multiplayer.kith.h"

#include <kith/net_client.h>
#include <kith/net_server.h>

#include <math.h>

// The server moves by this, and the client predicts by it. Input is the player's to choose.
static void move(void *user, const kith_move *step)
{
    (void)user;
    Runner self;
    float x = fmaxf(-1, fminf(1, ((const Steer *)step->input)->x));
    if (Runner_edit(step->sim, step->entity, &self))
        Runner_set_position_x(self, Runner_position(self).x + 6 * x * step->dt);
}

static const kith_protocol protocol = {.name = "runners 1", .input = &Steer_type, .move = move};

static const char *join(void *sim, kith_player_info *player, const char *greeting)
{
    (void)greeting;
    player->entity =
        Runner_spawn(sim, (RunnerInit){KITH_WITH(score, 3), KITH_WITH(cheat_strikes, 1)});
    return player->entity ? NULL : "there is no room";
}

static void leave(void *sim, const kith_player_info *player, kith_parting parting)
{
    (void)parting;
    kith_despawn(sim, player->entity);
}

int main(void)
{
    kith_sim *sim = open_example(&multiplayer_schema);
    kith_server_def hosting = kith_default_server_def();
    hosting.protocol = protocol;
    hosting.on_join = join;
    hosting.on_leave = leave;
    hosting.user = sim;
    EXPECT(kith_make_key_pair(&hosting.keys, NULL) == KITH_OK);
    kith_server *server = kith_server_create(sim, &hosting);
    EXPECT(server);

    kith_sim *replica = open_example(&multiplayer_schema);
    kith_client_def joining = kith_default_client_def();
    joining.protocol = protocol;
    joining.port = kith_server_port(server);
    joining.server_key = hosting.keys.public_key;
    EXPECT(kith_make_key_pair(&joining.keys, NULL) == KITH_OK);
    kith_client *client = kith_client_create(replica, &joining);
    EXPECT(client);

    for (int step = 0; step < 180; step++) {
        double now = step / 60.0;
        kith_client_input(client, &(Steer){step >= 60 && step < 120 ? 1 : 0});
        kith_client_update(client, now);

        kith_server_receive(server, now);
        kith_step(sim);
        kith_server_send(server);
    }

    RunnerView own;
    EXPECT(Runner_of(replica, kith_client_info_of(client).entity, &own));
    EXPECT(fabsf(Runner_position(own).x - 6) < 0.01F);
    EXPECT(Runner_score(own) == 3 && Runner_cheat_strikes(own) == 0);

    kith_client_destroy(client);
    kith_server_destroy(server);
    kith_sim_destroy(replica);
    kith_sim_destroy(sim);
}
