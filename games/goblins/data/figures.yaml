# Every figure of the game. Lengths are metres, times seconds, angles radians, and rates per second.
version: 1
view_radius: 60
bag_seconds: 120

player:
  health: 100
  stamina: 100
  mana: 100
  health_regain: 1
  safe_health_regain: 12
  stamina_regain: 18
  mana_regain: 7
  speed: 5.8
  sprint_speed: 8.4
  busy_speed: 3.2       # while drawing, casting or blocking
  sprint_stamina: 12
  acceleration: 50
  jump_speed: 7.2
  gravity: 20
  radius: 0.4
  height: 1.8
  hand_height: 1.4
  step_height: 0.3
  reach: 3.5            # to a bag, a villager or a resource node
  respawn_seconds: 4
  kit: [{item: healing_herb, count: 3}]

# The bow's windup is the time to a full draw.
weapons:
  sword: {windup: 0.2, recovery: 0.3, stamina: 10, skill: blades}
  bow: {windup: 1, recovery: 0.25, stamina: 8, skill: archery}
  fire_staff: {windup: 0.5, recovery: 0.4, mana: 20, skill: sorcery}
  rift_staff: {windup: 0.8, recovery: 0.6, mana: 40, skill: sorcery}

combat:
  sword_damage: 16
  sword_range: 2.4
  sword_arc: 2.2
  sword_knockback: 6
  weakest_draw: 0.25    # the share of an arrow's damage and speed with no draw at all
  splash_share: 0.6     # of the damage, to those beside the one that is hit
  block_share: 0.25     # of the damage, that gets through a block
  block_stamina: 12
  block_arc: 2.6
  parry_seconds: 0.25   # a block this fresh takes nothing, and staggers a goblin in reach
  uses_per_level: 8     # times the level
  bonus_per_level: 0.04
  top_level: 20

goblins:
  scrapper:
    {hp: 42, speed: 5.4, sight: 17, attack_range: 2.2, cooldown: 1.7, windup: 0.55, damage: 7,
     weight: 1.0,
     drops: [{item: coin, chance: 1, most: 4}, {item: goblin_ear, chance: 0.6},
             {item: healing_herb, chance: 0.2}]}
  slinger:
    {hp: 30, speed: 4.6, sight: 20, attack_range: 17, cooldown: 2.3, windup: 0.5, damage: &rock 6,
     weight: 0.9,
     drops: [{item: coin, chance: 1, most: 5}, {item: goblin_ear, chance: 0.6},
             {item: iron_ore, chance: 0.3}]}
  hexer:
    {hp: 24, speed: 4.3, sight: 19, attack_range: 15, cooldown: 3.0, windup: 0.7, damage: &hex 11,
     weight: 0.85,
     drops: [{item: coin, chance: 1, most: 8}, {item: goblin_ear, chance: 0.6},
             {item: ember_shard, chance: 0.5}]}
  champion:
    {hp: 240, speed: 5.0, sight: 24, attack_range: 3.0, cooldown: 2.4, windup: 0.75, damage: 18,
     weight: 2.4,
     drops: [{item: coin, chance: 1, most: 40}, {item: war_horn, chance: 1},
             {item: ember_shard, chance: 1, most: 3}]}

# A goblin's size is `radius` and `height` times the square root of its weight.
horde:
  radius: 0.45
  height: 1.4
  leash: 38             # from home, before it gives up
  return_seconds: 15    # before one that cannot walk home is put there
  respawn_seconds: 30
  wander_speed: 1.3
  wander_seconds: 7
  strike_seconds: 0.3
  lunge: 0.4            # how far past its range a blow still lands
  knockback: 5
  poise: 12             # times its weight: a hit this hard staggers
  stagger_seconds: 0.4
  friction: 7

projectiles:
  arrow: {speed: 60, gravity: 9, radius: 0.08, damage: 30, splash: 0, lifetime: 3, knockback: 4}
  fireball: {speed: 26, gravity: 1.5, radius: 0.3, damage: 24, splash: 3, lifetime: 2, knockback: 6}
  rift_burst: {speed: 16, gravity: 0, radius: 0.5, damage: 30, splash: 5, lifetime: 1.2, knockback: 16}
  goblin_rock: {speed: 19, gravity: 12, radius: 0.16, damage: *rock, splash: 0, lifetime: 3, knockback: 3}
  hex_bolt: {speed: 13, gravity: 0, radius: 0.25, damage: *hex, splash: 1.2, lifetime: 2, knockback: 2}

# Pressure runs from 0 to 1. At 1, goblins that spawn within `radius` of the relay gain `strength`.
emberwake: {start: 0.2, rise: 0.001, per_kill: 0.015, per_gather: 0.01, radius: 45, strength: 0.75}

nodes:
  ore: {item: iron_ore, count: 2, regrow_seconds: 45}
  herb: {item: healing_herb, count: 1, regrow_seconds: 30}
  timber: {item: timber, count: 3, regrow_seconds: 45}

# At a scale of 1. A prefab that is not listed does not collide.
solids:
  - {prefab: tree, radius: 0.35, height: 5}
  - {prefab: pine, radius: 0.3, height: 6}
  - {prefab: rock, radius: 0.9, height: 1}
  - {prefab: house, width: 6, depth: 5, height: 5}
  - {prefab: fence, width: 4, radius: 0.1, height: 1}
  - {prefab: well, radius: 1, height: 3}
  - {prefab: crate, width: 1, depth: 1, height: 1}
  - {prefab: lamp, radius: 0.12, height: 3}
  - {prefab: tent, radius: 1.6, height: 3}
  - {prefab: totem, radius: 0.3, height: 3}
  - {prefab: resource_node, radius: 0.6, height: 0.9}
  - {prefab: ember_relay, radius: 1.8, height: 5}

items:
  - {id: coin, name: Coin}
  - {id: goblin_ear, name: Goblin ear}
  - {id: healing_herb, name: Healing herb, heals: 35}
  - {id: iron_ore, name: Iron ore}
  - {id: timber, name: Timber}
  - {id: ember_shard, name: Ember shard}
  - {id: war_horn, name: Champion's war horn}
  - {id: warden_seal, name: Warden's seal}

quests:
  - id: smoke_on_the_road
    title: Smoke on the Road
    offer: >-
      Goblins have lit fires beside the north road, and no cart has come through in a week.
      Find their camp, and bring me two ears so that I know it is done.
    thanks: So the road is ours again. Wear this, and the village will know you.
    objectives:
      - {goal: reach_area, target: road_camp, text: Find the camp on the north road}
      - {goal: loot_item, target: goblin_ear, count: 2, text: Loot goblin ears}
    rewards: [{item: coin, count: 25}, {item: warden_seal, count: 1}]
  - id: the_cracked_shrine
    title: The Cracked Shrine
    offer: >-
      The old shrine bleeds embers, and what camps beside it grows strong. Their champion
      calls the rest with a horn. Take it from him, and take a friend.
    thanks: Listen. Nothing. I had forgotten how that sounds.
    objectives:
      - {goal: reach_area, target: shrine, text: Reach the cracked shrine}
      - {goal: loot_item, target: war_horn, text: Take the champion's horn}
    rewards: [{item: coin, count: 100}, {item: healing_herb, count: 5}]
