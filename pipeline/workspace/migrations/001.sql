-- Times are milliseconds since 1970. JSON_TEXT and BOOLEAN tell the reader how to take a column.

CREATE TABLE settings (name TEXT PRIMARY KEY, value INTEGER NOT NULL);
INSERT INTO settings VALUES ('slots', 4), ('lease', 120);

-- The flows that agents made.
CREATE TABLE owners (flow TEXT PRIMARY KEY COLLATE NOCASE, agent TEXT NOT NULL);

CREATE TABLE agents (name TEXT PRIMARY KEY COLLATE NOCASE, seen INTEGER, token TEXT UNIQUE);

CREATE TABLE runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  flow TEXT NOT NULL,
  title TEXT NOT NULL,
  input TEXT NOT NULL,
  state TEXT NOT NULL,
  folder TEXT NOT NULL,
  workFolder TEXT,
  worktree JSON_TEXT,
  agent TEXT,
  startedBy TEXT,
  isPlan BOOLEAN NOT NULL,
  isFinished BOOLEAN NOT NULL DEFAULT 0,
  -- Where a command is to copy its video once there is one: a file, or a folder.
  deliverTo TEXT,
  settings JSON_TEXT NOT NULL DEFAULT '{}',
  attempts INTEGER NOT NULL DEFAULT 0,
  version INTEGER NOT NULL DEFAULT 0,
  created INTEGER NOT NULL
);
CREATE INDEX runs_by_folder ON runs (folder);

CREATE TABLE steps (
  run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  id TEXT NOT NULL,
  position INTEGER NOT NULL,
  file TEXT NOT NULL,
  definition JSON_TEXT NOT NULL,
  state JSON_TEXT NOT NULL DEFAULT '{}',
  phase TEXT NOT NULL DEFAULT 'waiting',
  -- The inputs that the terminal last showed for approval.
  shown TEXT,
  task INTEGER,
  progress REAL,
  activity TEXT,
  usage JSON_TEXT,
  started INTEGER,
  finished INTEGER,
  PRIMARY KEY (run, id)
);
CREATE INDEX steps_by_phase ON steps (phase);

CREATE TABLE tasks (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  title TEXT NOT NULL,
  brief JSON_TEXT NOT NULL,
  mode TEXT NOT NULL,
  agent TEXT COLLATE NOCASE,
  -- The user gave `agent` on the command line, so it may be a preset.
  isChosen BOOLEAN NOT NULL DEFAULT 0,
  state TEXT NOT NULL DEFAULT 'open',
  holder TEXT,
  lease TEXT,
  -- NULL while the engine holds it: that claim ends with the engine.
  leaseUntil INTEGER,
  run INTEGER REFERENCES runs ON DELETE CASCADE,
  step TEXT,
  attempt INTEGER,
  isCurrent BOOLEAN NOT NULL DEFAULT 1,
  isEnding BOOLEAN NOT NULL DEFAULT 0,
  output JSON_TEXT,
  error TEXT,
  usage JSON_TEXT,
  created INTEGER NOT NULL,
  finished INTEGER
);
CREATE INDEX tasks_by_state ON tasks (state, leaseUntil);
CREATE INDEX tasks_by_step ON tasks (run, step);

-- Runs that an agent started while it held a task.
CREATE TABLE leads (
  task INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
  run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  PRIMARY KEY (task, run)
);

-- Replies that are committed here and not yet in their Markdown files.
CREATE TABLE appends (id INTEGER PRIMARY KEY, file TEXT NOT NULL, block TEXT NOT NULL);

CREATE TABLE messages (id INTEGER PRIMARY KEY AUTOINCREMENT, author TEXT, text TEXT NOT NULL, created INTEGER NOT NULL);

CREATE TABLE schedules (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  action JSON_TEXT NOT NULL,
  timetable JSON_TEXT NOT NULL,
  paused BOOLEAN NOT NULL,
  next INTEGER,
  last INTEGER,
  firings INTEGER NOT NULL DEFAULT 0,
  error TEXT
);

CREATE TABLE media (handle TEXT PRIMARY KEY, file TEXT NOT NULL, media JSON_TEXT NOT NULL, stored INTEGER NOT NULL);

CREATE TABLE jobs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  request JSON_TEXT NOT NULL,
  startedBy TEXT,
  state TEXT NOT NULL DEFAULT 'queued',
  progress REAL,
  activity TEXT,
  output JSON_TEXT,
  error TEXT,
  created INTEGER NOT NULL
);
CREATE INDEX jobs_by_state ON jobs (state);

CREATE TABLE library (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  title TEXT NOT NULL,
  run INTEGER REFERENCES runs ON DELETE SET NULL,
  output JSON_TEXT NOT NULL,
  created INTEGER NOT NULL
);

CREATE TABLE changes (id INTEGER PRIMARY KEY AUTOINCREMENT, topic TEXT NOT NULL, subject TEXT NOT NULL);
