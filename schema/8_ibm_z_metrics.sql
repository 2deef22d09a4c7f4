/* Where IBM Z found the data for its level 1 misses. A recorded CPU id gives the machine type.
   Numbers from 128 up change their meaning between generations, and so do some names. */

INSERT INTO cpu_generation VALUES
  ('IBM,', 2964, 2965, 'z13'), ('IBM,', 3906, 3907, 'z14'), ('IBM,', 8561, 8562, 'z15'),
  ('IBM,', 3931, 3932, 'z16'), ('IBM,', 9175, 9176, 'z17');

INSERT INTO metric VALUES
  ('l1mp', 100, 'per 100 instructions', 'level 1 cache misses'),
  ('l2p', 100, '%', 'level 1 misses served by level 2'),
  ('l3p', 100, '%', 'level 1 misses served by level 3 on the same chip'),
  ('l4lp', 100, '%', 'level 1 misses served by the local level 4'),
  ('l4rp', 100, '%', 'level 1 misses served by a remote level 4'),
  ('memp', 100, '%', 'level 1 misses served by memory');

INSERT INTO counter_alias VALUES ('cycles', 'CPU_CYCLES'), ('cpu-cycles', 'CPU_CYCLES');

-- The counters of each source: its metric, their numbers and their names.
CREATE TEMP TABLE sourced (generation, metric, number, counter);

INSERT INTO sourced SELECT * FROM (VALUES ('z13')), (VALUES
  ('l2p', 133, 'L1D_L2D_SOURCED_WRITES'),
  ('l2p', 136, 'L1I_L2I_SOURCED_WRITES'),
  ('l3p', 144, 'L1D_ONCHIP_L3_SOURCED_WRITES'),
  ('l3p', 145, 'L1D_ONCHIP_L3_SOURCED_WRITES_IV'),
  ('l3p', 162, 'L1I_ONCHIP_L3_SOURCED_WRITES'),
  ('l3p', 163, 'L1I_ONCHIP_L3_SOURCED_WRITES_IV'),
  ('l4lp', 146, 'L1D_ONNODE_L4_SOURCED_WRITES'),
  ('l4lp', 147, 'L1D_ONNODE_L3_SOURCED_WRITES_IV'),
  ('l4lp', 148, 'L1D_ONNODE_L3_SOURCED_WRITES'),
  ('l4lp', 164, 'L1I_ONNODE_L4_SOURCED_WRITES'),
  ('l4lp', 165, 'L1I_ONNODE_L3_SOURCED_WRITES_IV'),
  ('l4lp', 166, 'L1I_ONNODE_L3_SOURCED_WRITES'),
  ('l4rp', 149, 'L1D_ONDRAWER_L4_SOURCED_WRITES'),
  ('l4rp', 150, 'L1D_ONDRAWER_L3_SOURCED_WRITES_IV'),
  ('l4rp', 151, 'L1D_ONDRAWER_L3_SOURCED_WRITES'),
  ('l4rp', 152, 'L1D_OFFDRAWER_SCOL_L4_SOURCED_WRITES'),
  ('l4rp', 153, 'L1D_OFFDRAWER_SCOL_L3_SOURCED_WRITES_IV'),
  ('l4rp', 154, 'L1D_OFFDRAWER_SCOL_L3_SOURCED_WRITES'),
  ('l4rp', 155, 'L1D_OFFDRAWER_FCOL_L4_SOURCED_WRITES'),
  ('l4rp', 156, 'L1D_OFFDRAWER_FCOL_L3_SOURCED_WRITES_IV'),
  ('l4rp', 157, 'L1D_OFFDRAWER_FCOL_L3_SOURCED_WRITES'),
  ('l4rp', 167, 'L1I_ONDRAWER_L4_SOURCED_WRITES'),
  ('l4rp', 168, 'L1I_ONDRAWER_L3_SOURCED_WRITES_IV'),
  ('l4rp', 169, 'L1I_ONDRAWER_L3_SOURCED_WRITES'),
  ('l4rp', 170, 'L1I_OFFDRAWER_SCOL_L4_SOURCED_WRITES'),
  ('l4rp', 171, 'L1I_OFFDRAWER_SCOL_L3_SOURCED_WRITES_IV'),
  ('l4rp', 172, 'L1I_OFFDRAWER_SCOL_L3_SOURCED_WRITES'),
  ('l4rp', 173, 'L1I_OFFDRAWER_FCOL_L4_SOURCED_WRITES'),
  ('l4rp', 174, 'L1I_OFFDRAWER_FCOL_L3_SOURCED_WRITES_IV'),
  ('l4rp', 175, 'L1I_OFFDRAWER_FCOL_L3_SOURCED_WRITES'),
  ('memp', 158, 'L1D_ONNODE_MEM_SOURCED_WRITES'),
  ('memp', 159, 'L1D_ONDRAWER_MEM_SOURCED_WRITES'),
  ('memp', 160, 'L1D_OFFDRAWER_MEM_SOURCED_WRITES'),
  ('memp', 161, 'L1D_ONCHIP_MEM_SOURCED_WRITES'),
  ('memp', 176, 'L1I_ONNODE_MEM_SOURCED_WRITES'),
  ('memp', 177, 'L1I_ONDRAWER_MEM_SOURCED_WRITES'),
  ('memp', 178, 'L1I_OFFDRAWER_MEM_SOURCED_WRITES'),
  ('memp', 179, 'L1I_ONCHIP_MEM_SOURCED_WRITES'));

INSERT INTO sourced SELECT * FROM (VALUES ('z14'), ('z15')), (VALUES
  ('l2p', 133, 'L1D_L2D_SOURCED_WRITES'),
  ('l2p', 136, 'L1I_L2I_SOURCED_WRITES'),
  ('l3p', 144, 'L1D_ONCHIP_L3_SOURCED_WRITES'),
  ('l3p', 146, 'L1D_ONCHIP_L3_SOURCED_WRITES_IV'),
  ('l3p', 162, 'L1I_ONCHIP_L3_SOURCED_WRITES'),
  ('l3p', 164, 'L1I_ONCHIP_L3_SOURCED_WRITES_IV'),
  ('l4lp', 147, 'L1D_ONCLUSTER_L3_SOURCED_WRITES'),
  ('l4lp', 149, 'L1D_ONCLUSTER_L3_SOURCED_WRITES_IV'),
  ('l4lp', 150, 'L1D_OFFCLUSTER_L3_SOURCED_WRITES'),
  ('l4lp', 152, 'L1D_OFFCLUSTER_L3_SOURCED_WRITES_IV'),
  ('l4lp', 156, 'L1D_ONDRAWER_L4_SOURCED_WRITES'),
  ('l4lp', 158, 'L1D_ONCHIP_L3_SOURCED_WRITES_RO'),
  ('l4lp', 165, 'L1I_ONCLUSTER_L3_SOURCED_WRITES'),
  ('l4lp', 167, 'L1I_ONCLUSTER_L3_SOURCED_WRITES_IV'),
  ('l4lp', 168, 'L1I_OFFCLUSTER_L3_SOURCED_WRITES'),
  ('l4lp', 170, 'L1I_OFFCLUSTER_L3_SOURCED_WRITES_IV'),
  ('l4lp', 174, 'L1I_ONDRAWER_L4_SOURCED_WRITES'),
  ('l4rp', 153, 'L1D_OFFDRAWER_L3_SOURCED_WRITES'),
  ('l4rp', 155, 'L1D_OFFDRAWER_L3_SOURCED_WRITES_IV'),
  ('l4rp', 157, 'L1D_OFFDRAWER_L4_SOURCED_WRITES'),
  ('l4rp', 171, 'L1I_OFFDRAWER_L3_SOURCED_WRITES'),
  ('l4rp', 173, 'L1I_OFFDRAWER_L3_SOURCED_WRITES_IV'),
  ('l4rp', 175, 'L1I_OFFDRAWER_L4_SOURCED_WRITES'),
  ('memp', 145, 'L1D_ONCHIP_MEMORY_SOURCED_WRITES'),
  ('memp', 148, 'L1D_ONCLUSTER_MEMORY_SOURCED_WRITES'),
  ('memp', 151, 'L1D_OFFCLUSTER_MEMORY_SOURCED_WRITES'),
  ('memp', 154, 'L1D_OFFDRAWER_MEMORY_SOURCED_WRITES'),
  ('memp', 163, 'L1I_ONCHIP_MEMORY_SOURCED_WRITES'),
  ('memp', 166, 'L1I_ONCLUSTER_MEMORY_SOURCED_WRITES'),
  ('memp', 169, 'L1I_OFFCLUSTER_MEMORY_SOURCED_WRITES'),
  ('memp', 172, 'L1I_OFFDRAWER_MEMORY_SOURCED_WRITES'));

INSERT INTO sourced SELECT * FROM (VALUES ('z16'), ('z17')), (VALUES
  ('l2p', 145, 'DCW_REQ'),
  ('l2p', 146, 'DCW_REQ_IV'),
  ('l2p', 169, 'ICW_REQ'),
  ('l2p', 170, 'ICW_REQ_IV'),
  ('l3p', 147, 'DCW_REQ_CHIP_HIT'),
  ('l3p', 149, 'DCW_ON_CHIP'),
  ('l3p', 150, 'DCW_ON_CHIP_IV'),
  ('l3p', 151, 'DCW_ON_CHIP_CHIP_HIT'),
  ('l3p', 171, 'ICW_REQ_CHIP_HIT'),
  ('l3p', 173, 'ICW_ON_CHIP'),
  ('l3p', 174, 'ICW_ON_CHIP_IV'),
  ('l3p', 175, 'ICW_ON_CHIP_CHIP_HIT'),
  ('l4lp', 148, 'DCW_REQ_DRAWER_HIT'),
  ('l4lp', 152, 'DCW_ON_CHIP_DRAWER_HIT'),
  ('l4lp', 153, 'DCW_ON_MODULE'),
  ('l4lp', 154, 'DCW_ON_DRAWER'),
  ('l4lp', 160, 'IDCW_ON_MODULE_IV'),
  ('l4lp', 161, 'IDCW_ON_MODULE_CHIP_HIT'),
  ('l4lp', 162, 'IDCW_ON_MODULE_DRAWER_HIT'),
  ('l4lp', 163, 'IDCW_ON_DRAWER_IV'),
  ('l4lp', 164, 'IDCW_ON_DRAWER_CHIP_HIT'),
  ('l4lp', 165, 'IDCW_ON_DRAWER_DRAWER_HIT'),
  ('l4lp', 172, 'ICW_REQ_DRAWER_HIT'),
  ('l4lp', 176, 'ICW_ON_CHIP_DRAWER_HIT'),
  ('l4lp', 177, 'ICW_ON_MODULE'),
  ('l4lp', 178, 'ICW_ON_DRAWER'),
  ('l4rp', 155, 'DCW_OFF_DRAWER'),
  ('l4rp', 166, 'IDCW_OFF_DRAWER_IV'),
  ('l4rp', 167, 'IDCW_OFF_DRAWER_CHIP_HIT'),
  ('l4rp', 168, 'IDCW_OFF_DRAWER_DRAWER_HIT'),
  ('l4rp', 179, 'ICW_OFF_DRAWER'),
  ('memp', 156, 'DCW_ON_CHIP_MEMORY'),
  ('memp', 157, 'DCW_ON_MODULE_MEMORY'),
  ('memp', 158, 'DCW_ON_DRAWER_MEMORY'),
  ('memp', 159, 'DCW_OFF_DRAWER_MEMORY'),
  ('memp', 180, 'ICW_ON_CHIP_MEMORY'),
  ('memp', 181, 'ICW_ON_MODULE_MEMORY'),
  ('memp', 182, 'ICW_ON_DRAWER_MEMORY'),
  ('memp', 183, 'ICW_OFF_DRAWER_MEMORY'));

DELETE FROM sourced WHERE generation = 'z17' AND number BETWEEN 180 AND 183;

INSERT INTO hardware_counter
SELECT generation, counter, number FROM sourced
UNION
SELECT generation, c.column2, c.column1
FROM sourced, (VALUES (0, 'CPU_CYCLES'), (1, 'INSTRUCTIONS'), (2, 'L1I_DIR_WRITES'), (4, 'L1D_DIR_WRITES')) AS c;

-- Each level 1 miss writes a directory entry, so the two kinds of write add up to the misses.
INSERT INTO metric_term
SELECT generation, metric, counter, 1, 0 FROM sourced
UNION
SELECT generation, metric, c.column1, 0, 1 FROM sourced, (VALUES ('L1I_DIR_WRITES'), ('L1D_DIR_WRITES')) AS c
UNION
SELECT generation, t.* FROM sourced, (VALUES
  ('l1mp', 'L1I_DIR_WRITES', 1, 0), ('l1mp', 'L1D_DIR_WRITES', 1, 0), ('l1mp', 'INSTRUCTIONS', 0, 1),
  ('cpi', 'CPU_CYCLES', 1, 0), ('cpi', 'INSTRUCTIONS', 0, 1)) AS t;

DROP TABLE sourced;
