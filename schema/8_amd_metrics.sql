/* The op cache of AMD Zen 3 and later. A recorded CPU id gives the family and model in decimal. */

INSERT INTO cpu_generation VALUES
  ('AuthenticAMD,25,', 0x00, 0x0f, 'zen3'), ('AuthenticAMD,25,', 0x10, 0x1f, 'zen4'),
  ('AuthenticAMD,25,', 0x20, 0x2f, 'zen3'), ('AuthenticAMD,25,', 0x30, 0x3f, 'zen4'),
  ('AuthenticAMD,25,', 0x40, 0x5f, 'zen3'), ('AuthenticAMD,25,', 0x60, 0xff, 'zen4'),
  ('AuthenticAMD,26,', 0x00, 0x2f, 'zen5'), ('AuthenticAMD,26,', 0x30, 0x3f, 'zen6'),
  ('AuthenticAMD,26,', 0x40, 0x4f, 'zen5'), ('AuthenticAMD,26,', 0x50, 0x5f, 'zen6'),
  ('AuthenticAMD,26,', 0x60, 0x7f, 'zen5'), ('AuthenticAMD,26,', 0x80, 0xff, 'zen6');

INSERT INTO hardware_counter
SELECT g.column1, c.column2, c.column1
FROM (VALUES ('zen3'), ('zen4'), ('zen5')) AS g, (VALUES
  (0x20000038f, 'op_cache_hit_miss.op_cache_hit'),
  (0x20000048f, 'op_cache_hit_miss.op_cache_miss'),
  (0x20000078f, 'op_cache_hit_miss.all_op_cache_accesses')) AS c;

INSERT INTO hardware_counter VALUES
  ('zen6', 'op_cache_hit_miss.hit', 0x20000038f),
  ('zen6', 'op_cache_hit_miss.miss', 0x20000048f),
  ('zen6', 'op_cache_hit_miss.all', 0x20000078f);

INSERT INTO metric VALUES
  ('lpm_uop_cache_hit_ratio', 100, '%', 'op cache look-ups that hit, fully or in part'),
  ('lpm_uop_cache_miss_ratio', 100, '%', 'op cache look-ups that missed'),
  ('op_cache_fetch_miss_ratio', 100, '%', 'op cache misses among all accesses to it');

INSERT INTO metric_term
SELECT h.generation, t.column1, h.counter, t.column3, t.column4
FROM hardware_counter AS h JOIN (VALUES
  ('lpm_uop_cache_hit_ratio', 0x20000038f, 1, 1),   ('lpm_uop_cache_hit_ratio', 0x20000048f, 0, 1),
  ('lpm_uop_cache_miss_ratio', 0x20000048f, 1, 1),  ('lpm_uop_cache_miss_ratio', 0x20000038f, 0, 1),
  ('op_cache_fetch_miss_ratio', 0x20000048f, 1, 0), ('op_cache_fetch_miss_ratio', 0x20000078f, 0, 1)
) AS t ON t.column2 = h.number
WHERE h.generation LIKE 'zen%';
