name: court
scene: court.glb
physics: {gravity: [0, -18, 0]}
definitions: [things.yaml]
bindings: controls.yaml

spawns:
  player_start: {entity: Player}
  enemy: {entity: Roller}

entities:
  door: {entity: Door}

place:
  # The way out, behind the north door.
  - {entity: Pillar, config: {position: [-3.15, 1.7, -8.95]}}
  - {entity: Pillar, config: {position: [-0.85, 1.7, -8.95]}}
  - {entity: Lintel, config: {position: [-2, 3, -8.95]}}
  - {entity: Portal, config: {position: [-2, 1.25, -9.45], level: summit.yaml, arrival: [0, 1.2, 9]}}
  - {entity: Plate, displayName: Button, tags: [way_out], config: {position: [7, 0.1, -6.5], doorName: Door}}

  # The west door stays open only while something holds the yellow plate down.
  - {entity: Pillar, config: {position: [-8.9, 1.7, 1.1], rotation: &sideways [0, 0.7071068, 0, 0.7071068]}}
  - {entity: Pillar, config: {position: [-8.9, 1.7, 4.9], rotation: *sideways}}
  - {entity: Kit, config: {position: [-9, 0.8, 3]}}
  - {entity: Plate, config: {position: [-4, 0.1, 6], doorName: Door.001, latches: false}}

  - {entity: Drone, config: {position: [3, 0.9, -3], centre: [0, 0.9, -3], radius: 3}}
  - {entity: Crate, config: {position: [-2, 0.55, 5.5]}}
  - {entity: Crate, config: {position: [-4.6, 0.55, 0.5]}}
  - {entity: Crate, config: {position: [-3.4, 0.55, 0.6]}}
  - {entity: Crate, config: {position: [-4, 1.65, 0.5]}}
  - {entity: Crate, config: {position: [2.6, 0.55, 2.2]}}
  - {entity: Crate, config: {position: [7.5, 0.55, 5]}}
  - {entity: Crate, config: {position: [7.4, 1.65, 5.1]}}
