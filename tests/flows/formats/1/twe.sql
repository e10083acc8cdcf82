PRAGMA foreign_keys = OFF;
BEGIN TRANSACTION;
CREATE TABLE agents (name TEXT PRIMARY KEY COLLATE NOCASE, seen INTEGER, token TEXT UNIQUE);
CREATE TABLE appends (id INTEGER PRIMARY KEY, file TEXT NOT NULL, block TEXT NOT NULL);
CREATE TABLE changes (id INTEGER PRIMARY KEY AUTOINCREMENT, topic TEXT NOT NULL, subject TEXT NOT NULL);
INSERT INTO "changes" VALUES(1,'run','1');
INSERT INTO "changes" VALUES(2,'task','1');
INSERT INTO "changes" VALUES(3,'task','2');
INSERT INTO "changes" VALUES(4,'task','1');
INSERT INTO "changes" VALUES(5,'run','1');
INSERT INTO "changes" VALUES(6,'message','1');
INSERT INTO "changes" VALUES(7,'schedule','1');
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
CREATE TABLE leads (
  task INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
  run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  PRIMARY KEY (task, run)
);
CREATE TABLE library (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  title TEXT NOT NULL,
  run INTEGER REFERENCES runs ON DELETE SET NULL,
  output JSON_TEXT NOT NULL,
  created INTEGER NOT NULL
);
CREATE TABLE media (handle TEXT PRIMARY KEY, file TEXT NOT NULL, media JSON_TEXT NOT NULL, stored INTEGER NOT NULL);
INSERT INTO "media" VALUES('media:f6f11ba75f08d37a4d7e6443d791088a','f6f11ba75f08d37a4d7e6443d791088a.svg','{"handle":"media:f6f11ba75f08d37a4d7e6443d791088a","kind":"image","mime":"image/svg+xml","name":"dot.svg","bytes":94,"width":null,"height":null,"duration":null}',1798889189764);
CREATE TABLE messages (id INTEGER PRIMARY KEY AUTOINCREMENT, author TEXT, text TEXT NOT NULL, created INTEGER NOT NULL);
INSERT INTO "messages" VALUES(1,NULL,'A message',1798889190065);
CREATE TABLE owners (flow TEXT PRIMARY KEY COLLATE NOCASE, agent TEXT NOT NULL);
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
INSERT INTO "runs" VALUES(1,'kept','kept','The input','waiting_for_approval','.twe/runs/1-kept','',NULL,NULL,NULL,0,0,NULL,'{"steps":[]}',7,2,1798889189773);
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
INSERT INTO "schedules" VALUES(1,'{"type":"post_message","text":"Hello"}','{"start":"2090-01-01T09:00:00","every":"weekly","timeZone":"Europe/Paris"}',0,3786940800000,NULL,0,NULL);
CREATE TABLE settings (name TEXT PRIMARY KEY, value INTEGER NOT NULL);
INSERT INTO "settings" VALUES('slots',4);
INSERT INTO "settings" VALUES('lease',120);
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
INSERT INTO "steps" VALUES(1,'look',0,'01-look.md','{"id":"look","type":"image","images":["media:f6f11ba75f08d37a4d7e6443d791088a"]}','{"phase":"done","attempt":5,"held":false,"given":[],"stale":[],"inputs":"15e7c568c160","approved":null,"output":{"text":"","media":[{"handle":"media:f6f11ba75f08d37a4d7e6443d791088a","kind":"image","mime":"image/svg+xml","name":"dot.svg","bytes":94,"width":null,"height":null,"duration":null}],"script":null,"bundle":null,"report":null,"writer":null},"stamp":"e76aeff5b1b6fbacc5990a8b7dbb7c87","error":null,"feedback":[],"previous":null,"sent_back":0}','done',NULL,NULL,NULL,NULL,NULL,1798889189774,1798889189774);
INSERT INTO "steps" VALUES(1,'ask',1,'02-ask.md','{"id":"ask","type":"agent","inputs":["look"],"prompt":"Ask."}','{"phase":"done","attempt":6,"held":false,"given":["look"],"stale":[],"inputs":"7da783d5c345","approved":null,"output":{"text":"An answer","media":[],"script":null,"bundle":null,"report":null,"writer":null},"stamp":"d2e7306c767c0baadb552e1f3e9c8ec2","error":null,"feedback":[],"previous":null,"sent_back":0}','done',NULL,1,NULL,NULL,NULL,1798889189964,1798889189964);
INSERT INTO "steps" VALUES(1,'gate',2,'03-gate.md','{"id":"gate","type":"text","inputs":["ask"],"approve":true,"prompt":"Gate."}','{"phase":"approval","attempt":7,"held":false,"given":["ask"],"stale":[],"inputs":"96bdced86e13","approved":null,"output":null,"stamp":"","error":null,"feedback":[],"previous":null,"sent_back":0}','approval','96bdced86e13',NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "steps" VALUES(1,'end',3,'04-end.md','{"id":"end","type":"agent","inputs":["gate"],"prompt":"End."}','{"phase":"waiting","attempt":4,"held":false,"given":[],"stale":[],"inputs":"","approved":null,"output":null,"stamp":"","error":null,"feedback":[],"previous":null,"sent_back":0}','waiting',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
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
INSERT INTO "tasks" VALUES(1,'ask','{"template":null,"prompt":"Ask.","turns":[],"input":"The input","earlier":[{"step":"look","title":"look","text":"","media":[{"handle":"media:f6f11ba75f08d37a4d7e6443d791088a","kind":"image","mime":"image/svg+xml","name":"dot.svg","bytes":94,"width":null,"height":null,"duration":null}]}],"feedback":[],"previous":null,"context":[]}','board',NULL,0,'done',NULL,NULL,NULL,1,'ask',6,1,0,'{"text":"An answer","media":[],"script":null,"bundle":null,"report":null,"writer":null}',NULL,NULL,1798889189775,1798889189964);
INSERT INTO "tasks" VALUES(2,'A task','{"template":null,"prompt":"A task","turns":[],"input":"","earlier":[],"feedback":[],"previous":null,"context":[]}','board',NULL,0,'open',NULL,NULL,NULL,NULL,NULL,NULL,1,0,NULL,NULL,NULL,1798889189872,NULL);
CREATE INDEX runs_by_folder ON runs (folder);
CREATE INDEX steps_by_phase ON steps (phase);
CREATE INDEX tasks_by_state ON tasks (state, leaseUntil);
CREATE INDEX tasks_by_step ON tasks (run, step);
CREATE INDEX jobs_by_state ON jobs (state);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('runs',1);
INSERT INTO "sqlite_sequence" VALUES('changes',7);
INSERT INTO "sqlite_sequence" VALUES('tasks',2);
INSERT INTO "sqlite_sequence" VALUES('messages',1);
INSERT INTO "sqlite_sequence" VALUES('schedules',1);
COMMIT;
PRAGMA user_version = 1;
