bindings:
  - {action: move_x, key: [D, Right], gamepad: leftx}
  - {action: move_x, key: [A, Left], scale: -1}
  - {action: move_z, key: [S, Down], gamepad: lefty}
  - {action: move_z, key: [W, Up], scale: -1}
