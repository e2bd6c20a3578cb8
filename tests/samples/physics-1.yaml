# The level of physics-1.json, which was saved at step 40.
name: yard
physics: true
definitions:
  - {type: Block, behaviors: [Body]}
  - {type: Pin, behaviors: [Joint]}
  - {type: Walker, behaviors: [Character]}
place:
  - {entity: Block, config: {mass: 0, size: [20, 1, 20], position: [0, -0.5, 0]}}
  - {entity: Block, config: {position: [0, 0.5, 0]}}
  - {entity: Block, config: {position: [3, 0.5, 0], velocity: [6, 0, 0]}}
  - {entity: Block, config: {position: [2, 4, 3]}}
  - {entity: Pin, config: {kind: ball, bodyA: yard-4, position: [0, 4, 3]}}
  - {entity: Walker, config: {position: [-3, 0.91, 0], walk: [0, 0, 1]}}
