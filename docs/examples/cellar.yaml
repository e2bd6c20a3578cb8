name: cellar
definitions:
  - {type: Hero, tags: [hero], behaviors: [Named]}
  - {type: Rat, behaviors: [Motion]}
place:
  - {entity: Hero, displayName: Ida}
  - {entity: Rat, config: {velocity: [1, 0, 0]}}
