# The level of bodies-0.1.sav and bodies-0.1.json, which release 0.1 saved at step 30, and of
# bodies-0.1.replay, in which it recorded 660 steps.
name: drop
physics: true
definitions: [{type: Crate, behaviors: [Body]}]
place:
  - {entity: Crate, config: {mass: 0, size: [20, 1, 20], position: [0, -0.5, 0]}}
  - {entity: Crate, config: {position: [0, 9, 0], velocity: [1, 0, 0]}}
  - {entity: Crate, config: {position: [-4, 0.5, 0]}}
