# A level with no Blender scene: all of it is placed.
name: summit
physics: {gravity: [0, -18, 0]}
bindings: controls.yaml

definitions:
  - things.yaml
  - type: Plateau
    behaviors: [Body]
    defaultState: {mass: 0, shape: mesh}
    mesh: {source: cylinder, params: {height: 4, diameter: 26, tessellation: 12}, material: {color: {r: 0.11, g: 0.08, b: 0.14}}}
  - type: Gate
    tags: [gate]
    behaviors: [Body, Lock, Sliding]
    defaultState: {mass: 0}
    mesh: {source: box, params: {width: 1.5, height: 2.6, depth: 0.2}, material: {color: {r: 0.7, g: 0.5, b: 0.3}}}
  - type: Step
    behaviors: [Body]
    defaultState: {mass: 0}
    mesh: {source: box, params: {width: 1.6, height: 1.2, depth: 1.6}, material: {color: {r: 0.3, g: 0.27, b: 0.36}}}
  - type: Raft
    behaviors: [Body, Ferry]
    defaultState: {mass: 0}
    mesh: {source: box, params: {width: 1.6, height: 0.2, depth: 1.6}, material: {color: {r: 0.1, g: 0.5, b: 0.55}}}
  - type: Wicket
    behaviors: [Body, Hinged]
    defaultState: {mass: 12, hingeOffset: [0.75, 0, 0]}
    mesh: {source: box, params: {width: 1.5, height: 2, depth: 0.12}, material: {color: {r: 0.55, g: 0.3, b: 0.12}}}

alone:
  - {entity: Player, config: {position: [0, 1.2, 9]}}

place:
  - {entity: Plateau, config: {position: [0, -2, 0]}}
  - {entity: Pillar, config: {position: [-1.15, 1.7, -10]}}
  - {entity: Pillar, config: {position: [1.15, 1.7, -10]}}
  - {entity: Pillar, config: {position: [0, 1.7, -11.2], rotation: [0, 0.7071068, 0, 0.7071068]}}
  - {entity: Lintel, config: {position: [0, 3, -10]}}
  - {entity: Gate, config: {position: [0, 1.3, -9.4]}}
  - {entity: Portal, config: {position: [0, 1.25, -10.4]}}
  - {entity: Plate, displayName: Button, tags: [way_out], config: {position: [-8, 0.1, -2], doorName: gate}}
  - {entity: Hatchery, config: {position: [-6, 1, -7]}}
  - {entity: Hatchery, config: {position: [6, 1, -7], wait: 200}}
  - {entity: Drone, config: {position: [7, 0.9, -1], centre: [4, 0.9, -1], radius: 3}}
  - {entity: Drone, config: {position: [0, 0.9, -3], centre: [-2, 0.9, -3], radius: 2}}
  - {entity: Pillar, config: {position: [2, 1.7, 5]}}
  - {entity: Wicket, config: {position: [0.75, 1.05, 5]}}
  - {entity: Pillar, config: {position: [-0.5, 1.7, 5]}}

  # Stairs lead to a raft, and the raft to the medkit.
  - {entity: Step, config: {position: [3, -0.3, 9]}}
  - {entity: Step, config: {position: [3.5, 0, 9]}}
  - {entity: Step, config: {position: [4, 0.3, 9]}}
  - {entity: Step, config: {position: [4.5, 0.6, 9]}}
  - {entity: Raft, config: {position: &dock [6.15, 1.1, 9], from: *dock, to: [8.6, 2.6, 4]}}
  - {entity: Kit, config: {position: [8.6, 3.5, 4]}}

  - {entity: Crate, config: {position: [-6, 0.55, 6]}}
  - {entity: Crate, config: {position: [-7.2, 0.55, 5.5]}}
  - {entity: Crate, config: {position: [5, 0.55, 6]}}
