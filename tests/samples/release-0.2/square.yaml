name: square
physics: true
globals:
  Score: {points: 10}
definitions:
  - {type: Block, behaviors: [Body, Layers]}
  - {type: Pin, behaviors: [Joint]}
  - {type: Lamp, behaviors: [Socket, Scaled], tags: [lamp]}
  - {type: Machine, behaviors: [Animator], model: lift.gltf}
  - type: Lift
    extends: Machine
    defaultState: {clip: Rise}
    children:
      - {entity: Lamp, config: {socket: Cage}}
place:
  - {entity: Block, config: {mass: 0, size: [40, 1, 40], position: [0, -0.5, 0], collisionLayer: 2}}
  - {entity: Pin, config: {kind: hinge, bodyA: sign, position: [0, 5, 9]}}
  - {entity: Block, displayName: sign, tags: [sign], config: {size: [1, 1, 1], position: [1, 5, 9]}}
  - {entity: Lift, config: {position: [-9, 0, 0]}}
  - {entity: Hero, config: {position: [0, 0.9, 0]}}
  - {entity: Tower}
