-- What each table, view and column of this database means.
CREATE TABLE column_doc (
  object TEXT NOT NULL,       -- name of the table or view
  position INTEGER NOT NULL,  -- the column's place, from 1; 0 describes the table or view itself
  name TEXT,                  -- name of the column; NULL at position 0
  description TEXT,           -- its meaning, with the unit where there is one
  PRIMARY KEY (object, position)
);
