// Locks, doors, ferries and buttons.
#include "rules.h"

#include <math.h>

bool Lock_on_is_locked(Lock self)
{
    return Lock_locked(self);
}

void Lock_on_set_open(Lock self, bool open)
{
    Lock_set_locked(self, !open);
}

void Sliding_on_update(Sliding self, float dt)
{
    float sunk = Sliding_sunk(self) + (Sliding_is_locked(self) ? -3 : 3) * dt;
    sunk = fminf(fmaxf(sunk, 0), 3.1F);
    Sliding_set_position_y(self, Sliding_position(self).y - (sunk - Sliding_sunk(self)));
    Sliding_set_sunk(self, sunk);
}

void Hinged_on_start(Hinged self)
{
    kith_sim *sim = Hinged_sim(self);
    kith_mat4 world = kith_world_matrix(sim, Hinged_entity(self));
    Hinge_spawn(sim,
                (HingeInit){KITH_WITH(position, kith_mat4_point(&world, Hinged_hingeOffset(self))),
                            KITH_WITH(bodyA, Hinged_entity(self))});
}

void Ferry_on_update(Ferry self, float dt)
{
    Ferry_set_phase(self, Ferry_phase(self) + 0.8F * dt);
    kith_vec3 way = kith_vec3_subtract(Ferry_to(self), Ferry_from(self));
    Ferry_set_position(self,
                       kith_vec3_add(Ferry_from(self),
                                     kith_vec3_scale(way, (1 - kith_cos(Ferry_phase(self))) / 2)));
}

void Button_on_start(Button self)
{
    kith_sim *sim = Button_sim(self);
    kith_node_info node;
    if (kith_describe_node(sim, kith_find_node(sim, Button_doorName(self)), &node))
        Button_set_door(self, node.entity);
    else
        Button_set_door(self, kith_first(sim, &(kith_query){.tag = Button_doorName(self)}));
}

void Button_on_update(Button self, float dt)
{
    (void)dt;
    kith_sim *sim = Button_sim(self);
    kith_entity_list visitors = Button_overlapping(self);
    bool pressed = Button_pressed(self) && Button_latches(self);
    for (int i = 0; i < visitors.count; i++)
        pressed |= Player_of(sim, visitors.items[i], NULL) ||
                   kith_has_tag(sim, visitors.items[i], "heavy");
    if (pressed == Button_pressed(self)) return;

    LockView lock;
    if (Lock_of(sim, Button_door(self), &lock)) Lock_set_open(lock, pressed);
    Button_set_pressed(self, pressed);
    Button_emit_noise(self, KITH_NONE,
                      (noise_event){Noise_click, kith_world_position(sim, Button_entity(self))});
}
