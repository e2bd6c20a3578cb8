# kith run docs/examples/shapes.yaml
name: shapes
arcade:
  viewport: {width: 640, height: 260}
  systems: [movement, animation]
  templates:
    piece:
      transform: {size: {width: 80, height: 60}}
      style: {fill: "#38bdf8", stroke: {color: "#f8fafc", thickness: 2}}
    label:
      text: {size: 16}
      style: {fill: "#94a3b8"}
  entities:
    - {template: piece, transform: {center: [80, 60]}, shape: {kind: rect, corner_radius: 10}}
    - {template: piece, transform: {center: [200, 60]}, shape: {kind: circle}}
    - {template: piece, transform: {center: [320, 60]}, shape: {kind: triangle}}
    - template: piece
      transform: {center: [440, 60], rotation_deg: -30}
      shape: {kind: line, dash: {length: 10, gap: 5}}
    - template: piece
      transform: {center: [560, 60]}
      shape: {kind: poly, points: [[-40, -30], [0, -10], [40, -30], [25, 30], [-25, 30]]}

    # All three have the shape. Two have the sprite as well, and one the animation too.
    - {template: piece, transform: {center: [140, 170]}}
    - {template: piece, transform: {center: [320, 170]}, sprite: {texture: ship.png}}
    - template: piece
      transform: {center: [500, 170]}
      sprite: {texture: ship.png}
      anim: {frames: [moth0.png, moth1.png], fps: 4, loop: true}
    - {template: label, transform: {center: [140, 225]}, text: {value: shape}}
    - {template: label, transform: {center: [320, 225]}, text: {value: sprite over shape}}
    - {template: label, transform: {center: [500, 225]}, text: {value: animation over sprite}}
