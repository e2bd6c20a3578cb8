#include "core/base/text.h"
#include "core/sim/step.h"

#include <math.h>

int kith_action_number(const kith_sim *sim, const char *name)
{
    for (int i = 0; i < sim->storage.registry->actions.count; i++)
        if (kith_streq(sim->storage.registry->actions.items[i].name, name)) return i;
    return -1;
}

const kith_action_def *kith_action_at(const kith_sim *sim, int number)
{
    const kith_registry *registry = sim->storage.registry;
    return number >= 0 && number < registry->actions.count ? &registry->actions.items[number]
                                                           : NULL;
}

static kith_status check_player(kith_sim *sim, int player)
{
    if (player >= 0 && player < KITH_MAX_PLAYERS) return KITH_OK;
    return KITH_MISUSE(sim, "player %d is outside the range 0 to %d", player, KITH_MAX_PLAYERS - 1);
}

static kith_status find_action(kith_sim *sim, int player, const char *name, int *number)
{
    KITH_TRY(check_player(sim, player));
    *number = kith_action_number(sim, name);
    if (*number >= 0) return KITH_OK;
    kith_suggestion suggestion = {.written = name};
    for (int i = 0; i < sim->storage.registry->actions.count; i++)
        kith_suggest(&suggestion, sim->storage.registry->actions.items[i].name);
    return KITH_MISUSE(sim, "no class declares the action \"%s\"%s", name,
                       kith_suggestion_text(&suggestion));
}

// Zero means "no input" whatever the range. Negative zero becomes zero.
static float bring_into_range(const kith_action_def *action, float value)
{
    if (value == 0) return 0;
    if (action->type == KITH_ACTION_DIGITAL) return 1;
    if (value < action->min_value) value = action->min_value;
    if (value > action->max_value) value = action->max_value;
    return value == 0 ? 0 : value;
}

kith_status kith_set_input(kith_sim *sim, int player, const kith_input *input)
{
    KITH_TRY(check_player(sim, player));
    KITH_TRY(kith_check_outside_hooks(sim, "setting input"));
    kith_input taken = {{0}};
    for (int i = 0; i < sim->storage.registry->actions.count; i++) {
        const kith_action_def *action = &sim->storage.registry->actions.items[i];
        if (!isfinite(input->actions[i]))
            return KITH_FAIL(&sim->env.report, KITH_ERROR_VALUE, NULL,
                             "the input for action \"%s\" is not a finite number", action->name);
        taken.actions[i] = bring_into_range(action, input->actions[i]);
    }
    sim->next_input[player] = taken;
    sim->next_presence |= 1U << player;
    if (player >= sim->next_player_count) sim->next_player_count = player + 1;
    return KITH_OK;
}

kith_status kith_set_action(kith_sim *sim, int player, const char *name, float value)
{
    int number;
    KITH_TRY(find_action(sim, player, name, &number));
    kith_input input = sim->next_input[player];
    input.actions[number] = value;
    return kith_set_input(sim, player, &input);
}

kith_input kith_input_of(kith_sim *sim, int player)
{
    return check_player(sim, player) == KITH_OK ? sim->next_input[player] : (kith_input){{0}};
}

static void take_given_input(kith_sim *sim, const kith_step_options *options)
{
    kith_store *store = &sim->storage.live;
    if (store->scalars.player_count < options->player_count)
        store->scalars.player_count = options->player_count;
    size_t size = (size_t)store->scalars.player_count * sizeof(kith_input);
    kith_copy_bytes(sim->previous_input, store->input, size);
    memset(store->input, 0, size);
    for (int player = 0; player < options->player_count; player++)
        for (int i = 0; i < sim->storage.registry->actions.count; i++)
            store->input[player].actions[i] = bring_into_range(
                &sim->storage.registry->actions.items[i], options->input[player].actions[i]);
}

void kith_take_input(kith_sim *sim)
{
    kith_store *store = &sim->storage.live;
    sim->input_taken = true;
    sim->presence = sim->step_options ? sim->step_options->present : sim->next_presence | 1;
    if (sim->step_options) {
        take_given_input(sim, sim->step_options);
        return;
    }
    if (store->scalars.player_count > sim->next_player_count)
        sim->next_player_count = store->scalars.player_count;
    store->scalars.player_count = sim->next_player_count;
    size_t size = (size_t)sim->next_player_count * sizeof(kith_input);
    kith_copy_bytes(sim->previous_input, store->input, size);
    kith_copy_bytes(store->input, sim->next_input, size);
}

float kith_action(kith_sim *sim, int player, const char *name)
{
    int number;
    if (find_action(sim, player, name, &number) != KITH_OK) return 0;
    return sim->storage.live.input[player].actions[number];
}

bool kith_action_pressed(kith_sim *sim, int player, const char *name)
{
    int number;
    // The step before is not saved, so outside a step the answer would not survive a restore.
    return find_action(sim, player, name, &number) == KITH_OK && sim->input_taken &&
           sim->storage.live.input[player].actions[number] != 0 &&
           sim->previous_input[player].actions[number] == 0;
}

bool kith_player_present(kith_sim *sim, int player)
{
    return check_player(sim, player) == KITH_OK && (sim->presence >> player & 1);
}

uint32_t kith_last_presence(const kith_sim *sim)
{
    return sim->presence;
}
