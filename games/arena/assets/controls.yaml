bindings:
  - {action: move_x, key: [D, Right], gamepad: [leftx, dpright]}
  - {action: move_x, key: [A, Left], gamepad: dpleft, scale: -1}
  - {action: move_z, key: [S, Down], gamepad: [lefty, dpdown]}
  - {action: move_z, key: [W, Up], gamepad: dpup, scale: -1}
  - {action: aim_x, gamepad: rightx}
  - {action: aim_z, gamepad: righty}
  - {action: fire, key: [J, Left Ctrl], gamepad: [x, righttrigger]}
  - {action: jump, key: Space, gamepad: a}
