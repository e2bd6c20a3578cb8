# The classes that both levels use. Each body fits its mesh, but for the drone, whose gun is not solid.
- type: Roller
  tags: [enemy]
  behaviors: [Body, Health, Fragile, Chaser]
  defaultState: {shape: sphere, mass: 12, restitution: 0.3}
  mesh:
    source: icosphere
    params: {radius: 0.55, subdivisions: 2}
    material: {type: pbr, color: {r: 0.85, g: 0.06, b: 0.04}, roughness: 0.4, metallic: 0.2}
- type: Drone
  tags: [enemy]
  behaviors: [Body, Health, Fragile, Patrol]
  defaultState: {mass: 0, shape: cylinder, size: [1.5, 0.7, 1.5], hp: 10, maxHp: 10}
  mesh:
    source: cylinder
    params: {height: 0.7, diameter: 1.5}
    material: {type: pbr, color: {r: 0.35, g: 0.08, b: 0.55}, roughness: 0.35, metallic: 0.3}
  children:
    - {entity: Gun, config: {position: [0, 0.55, 0]}}
- type: Gun
  behaviors: [Turret]
  mesh:
    source: sphere
    params: {diameter: 0.7, segments: 8}
    material: &steel {color: {r: 0.03, g: 0.03, b: 0.05}}
  children:
    - {entity: Barrel, config: {position: [-0.14, 0, -0.5]}}
    - {entity: Barrel, config: {position: [0.14, 0, -0.5]}}
- type: Barrel
  behaviors: []
  mesh: {source: box, params: {width: 0.14, height: 0.14, depth: 0.7}, material: *steel}
- type: Hatchery
  tags: [enemy]
  behaviors: [Body, Health, Fragile, Nest]
  defaultState: {mass: 0, shape: mesh, hp: 14, maxHp: 14}
  mesh:
    source: polyhedron
    params: {type: 2, size: 1.1}
    material: {color: {r: 0.3, g: 0.02, b: 0.1}, emissive: {r: 0.3, g: 0.01, b: 0.03}}
- type: Crate
  tags: [heavy]
  behaviors: [Body]
  defaultState: {mass: 14, friction: 0.4}
  mesh: {source: box, params: {size: 1.1}, material: {color: {r: 0.72, g: 0.38, b: 0.11}}}
- type: Door
  behaviors: [Body, Lock, Sliding]
  defaultState: {mass: 0}
- type: Plate
  behaviors: [Body, Button]
  defaultState: {mass: 0, trigger: true}
  mesh: {source: cylinder, params: {height: 0.24, diameter: 1.5}, material: {color: {r: 0.1, g: 0.1, b: 0.1}}}
- type: Portal
  behaviors: [Body, Exit]
  defaultState: {mass: 0, trigger: true}
  mesh:
    source: box
    params: {width: 1.5, height: 2.5, depth: 0.5}
    material: {color: {r: 0, g: 0, b: 0}, emissive: {r: 0.3, g: 0.75, b: 1}}
- type: Kit
  behaviors: [Body, Medkit]
  defaultState: {mass: 0, trigger: true}
  mesh:
    source: polyhedron
    params: {type: 1, size: 0.35}
    material: {color: {r: 0.1, g: 0.8, b: 0.3}, emissive: {r: 0.05, g: 0.5, b: 0.15}}
- type: Pillar
  behaviors: [Body]
  defaultState: {mass: 0}
  mesh: {source: box, params: {width: 0.8, height: 3.4, depth: 1.6}, material: &stone {color: {r: 0.2, g: 0.23, b: 0.32}}}
- type: Lintel
  behaviors: [Body]
  defaultState: {mass: 0}
  mesh: {source: box, params: {width: 1.5, height: 0.8, depth: 1.6}, material: *stone}
