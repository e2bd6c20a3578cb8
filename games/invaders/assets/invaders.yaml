bindings:
  - {action: steer, key: [D, Right], gamepad: [leftx, dpright]}
  - {action: steer, key: [A, Left], gamepad: dpleft, scale: -1}
  - {action: fire, key: [Space, Return], gamepad: [a, righttrigger]}

arcade:
  viewport: {width: 800, height: 600}
  background: "#0b0d1a"
  systems: [movement, animation, life, collision]
  # A domain's size is how many may be in the air at once.
  domains: {shots: [100, 108], bombs: [200, 211]}

  templates:
    ship:
      name: Ship
      tags: [ship]
      behaviors: [Ship, Clamp]
      transform:
        size: {width: 39, height: 24}
        position: {x: {anchor: center}, y: {anchor: bottom, offset: 36}}
      sprite: {texture: ship.png, tint: "#7dd3fc"}
      collider: {kind: rect, size: {width: 30, height: 16}, with: [bomb, invader, gift]}
    moth: &invader
      name: Moth
      tags: [invader]
      behaviors: [Invader, Target]
      points: 30
      transform: {size: {width: 33, height: 24}}
      anim: {frames: [moth0.png, moth1.png], fps: 4, loop: true}
      sprite: {tint: "#f472b6"}
      collider: {kind: rect, with: [shot, ship]}
    eye:
      <<: *invader
      name: Eye
      points: 20
      anim: {frames: [eye0.png, eye1.png], fps: 2, loop: true}
      sprite: {tint: "#facc15"}
    jaw:
      <<: *invader
      name: Jaw
      points: 10
      anim: {frames: [jaw0.png, jaw1.png], fps: 3, loop: true}
      sprite: {tint: "#a78bfa"}
    barge:
      name: Barge
      tags: [barge]
      behaviors: [Target, Cull]
      points: 150
      transform: {center: [-20, 62], size: {width: 48, height: 18}}
      kinematic: {velocity: {vx: 130}}
      sprite: {texture: barge.png, tint: "#fb7185"}
      collider: {kind: rect, with: [shot]}
    shot:
      name: Shot
      tags: [shot]
      behaviors: [Brittle, Cull]
      transform: {size: {width: 3, height: 14}}
      shape: {kind: rect, corner_radius: 1.5}
      style: {fill: "#e0f2fe"}
      collider: {kind: rect, with: [invader, barge, brick, bomb]}
    bomb:
      name: Bomb
      tags: [bomb]
      behaviors: [Brittle, Cull]
      transform: {size: {width: 9, height: 13}, rotation_deg: 180}
      shape: {kind: triangle}
      style: {fill: "#fb923c"}
      collider: {kind: poly, with: [ship, brick, shot]}
    gift:
      name: Triple Fire
      tags: [gift]
      behaviors: [Cull]
      transform: {size: {width: 22, height: 22}}
      kinematic: {velocity: {vy: 40}, acceleration: {ay: 90}, max_speed: 170}
      shape: {kind: circle}
      style: {fill: [52, 211, 153, 0.35], stroke: {color: "#34d399", thickness: 3}}
      collider: {kind: circle, with: [ship]}
    brick:
      name: Brick
      tags: [brick]
      behaviors: [Brittle]
      transform: {size: {width: 9, height: 9}}
      shape: {kind: rect, corner_radius: 2}
      style: {fill: "#34d399"}
      collider: {kind: rect, with: [shot, bomb, invader]}
    burst:
      name: Burst
      transform: {size: {width: 36, height: 36}}
      anim: {frames: [burst0.png, burst1.png, burst2.png], fps: 12}
      life: {ttl: 0.25}
      render_layer: effects
    star:
      name: Star
      behaviors: [Wrap]
      shape: {kind: circle, radius: 1.1}
      style: {fill: [200, 210, 255, 0.45]}
      z_index: -1
    readout:
      behaviors: [Readout]
      style: {fill: "#e2e8f0"}
      render_layer: ui

  entities:
    - {template: readout, shows: score, text: {size: 22, align: left}, transform: {center: [16, 22]}}
    - {template: readout, shows: wave, text: {size: 22}, transform: {center: [400, 22]}}
    - {template: readout, shows: lives, text: {size: 22, align: right}, transform: {center: [784, 22]}}
    - {template: readout, shows: banner, text: {size: 54}, transform: {center: [400, 250]}, style: {fill: "#facc15"}}
    - {template: readout, shows: hint, text: {size: 20}, transform: {center: [400, 320]}}
    - name: Ground
      transform: {center: [400, 576], size: {width: {relative: 1}}}
      shape: {kind: line, dash: {length: 10, gap: 6}}
      style: {stroke: {color: "#334155", thickness: 2}}

  layouts:
    wave:
      - {template: moth, transform: {center: [175, 100]}, grid: {columns: 10, spacing: [50, 0]}}
      - {template: eye, transform: {center: [175, 140]}, grid: {columns: 10, rows: 2, spacing: [50, 40]}}
      - {template: jaw, transform: {center: [175, 220]}, grid: {columns: 10, rows: 2, spacing: [50, 40]}}
    shields:
      - {template: brick, transform: {center: [110, 470]}, grid: &wall {columns: 7, rows: 4, spacing: [10, 10]}}
      - {template: brick, transform: {center: [283, 470]}, grid: *wall}
      - {template: brick, transform: {center: [457, 470]}, grid: *wall}
      - {template: brick, transform: {center: [630, 470]}, grid: *wall}
