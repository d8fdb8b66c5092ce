create table areas (id integer primary key, name text);
create table trees (id integer primary key, species text, height integer, area integer references areas (id));
insert into areas (name) values ('Lake'), ('Meadow'), ('Gate');
insert into trees (species, height, area) values
  ('Oak', 24, 2), ('Oak', 18, 2), ('Oak', 9, 3), ('Willow', 12, 1), ('Willow', 15, 1),
  ('Birch', 11, 2), ('Birch', 7, 3), ('Beech', 27, 2), ('Alder', 13, 1), ('Yew', 6, 3);
