PRAGMA user_version = 2;
CREATE TABLE characters (key TEXT PRIMARY KEY, name TEXT NOT NULL, state TEXT NOT NULL);
INSERT INTO characters VALUES (
  '0100000000000000000000000000000000000000000000000000000000000000', 'Wanderer',
  '{"position": {"x": 1.5, "y": 0, "z": -20.25}, "yaw": 0.5, "health": 64, "inventory": [{"item": "coin", "count": 31}], "skills": [{"skill": "blades", "level": 3, "uses": 2}], "quests": [{"quest": "smoke_on_the_road", "progress": [1, 1], "done": false}], "zone": "fen", "travelling": true, "arrival": "to_vale"}');
