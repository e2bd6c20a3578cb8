name: meadow
bindings: controls.yaml

definitions:
  - type: Player
    behaviors: [Steered, Purse]
    actions: [{name: move_x, type: analog}, {name: move_z, type: analog}]
    mesh: {source: sphere, material: {color: "#3b82f6"}}
  - type: Coin
    behaviors: [Pickup]
    mesh: {source: torus, params: {diameter: 0.5, thickness: 0.2}, material: {color: "#facc15"}}
  - type: Ground
    behaviors: []
    mesh: {source: ground, params: {size: 12}, material: {color: "#4d7c3a"}}

place:
  - {entity: Ground}
  - {entity: Player, config: {position: [0, 0.5, 0]}}
  - {entity: Coin, config: {position: [0.5, 0.5, 0]}}
  - {entity: Coin, config: {position: [3, 0.5, 0]}}
  - {entity: Coin, config: {position: [-4, 0.5, 3]}}
  - {entity: Coin, config: {position: [2, 0.5, -4], worth: 5}}
