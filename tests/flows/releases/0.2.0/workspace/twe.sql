PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE settings (name TEXT PRIMARY KEY, value INTEGER NOT NULL);
INSERT INTO settings VALUES('slots',4);
INSERT INTO settings VALUES('lease',120);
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
INSERT INTO runs VALUES(1,'twe-1-video','TWE-1 Video','A greeting','waiting_for_approval','.twe/runs/1-twe-1-video','',NULL,NULL,NULL,0,0,NULL,'{"title":"TWE-1 Video","description":"A short animated skit or explainer from your idea, with previews, sound and a caption.","inputHint":"The video''s subject","steps":[]}',14,11,1799075706929);
INSERT INTO runs VALUES(2,'paid','paid','','failed','.twe/runs/2-paid','',NULL,NULL,NULL,0,0,NULL,'{"steps":[]}',6,3,1799075707757);
INSERT INTO runs VALUES(3,'ready','ready','','running','.twe/runs/3-ready','',NULL,NULL,NULL,0,0,NULL,'{"steps":[]}',2,2,1799075708006);
INSERT INTO runs VALUES(4,'talk','talk','','waiting','.twe/runs/4-talk','',NULL,NULL,NULL,0,0,NULL,'{"steps":[]}',2,4,1799075708073);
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
INSERT INTO steps VALUES(1,'images',0,'01-images.md','{"id":"images","title":"Your images","type":"image","optional":true,"position":[0,0]}','{"phase":"done","attempt":8,"held":false,"given":[],"stale":[],"inputs":"866fcc175d1e","approved":null,"output":{"text":"","media":[],"script":null,"bundle":null,"report":null,"writer":null},"stamp":"90175fdb8c12fc54650de27baa326fa0","error":null,"feedback":[],"previous":null,"sent_back":0}','done',NULL,NULL,NULL,NULL,NULL,1799075706962,1799075706962);
INSERT INTO steps VALUES(1,'script',1,'02-script.md','{"id":"script","title":"Write the script","type":"agent","inputs":["images"],"template":"scriptwriter","position":[290,0],"prompt":"Write the script of a 20 to 45 second video on the idea in the input.\n\nIf the idea is a joke, a story or a conversation, make it a skit: a cast on a set, with moods, gestures and a punchline. Otherwise make it an explainer: one point a scene, each with a picture, chart or diagram that appears on the word that names it. Open with a hook. If you were given images, use each of them by its handle."}','{"phase":"done","attempt":9,"held":false,"given":["images"],"stale":[],"inputs":"16eb8b7b5624","approved":null,"output":{"text":"{\"title\": \"Hi\", \"size\": [320, 180], \"voice\": \"espeak\", \"captions\": false, \"scenes\": [{\"background\": \"red\", \"say\": \"Hello.\"}]}","media":[],"script":null,"bundle":null,"report":null,"writer":null},"stamp":"84158358baaa8c713db46a2cb7e2b623","error":null,"feedback":[],"previous":null,"sent_back":0}','done',NULL,1,NULL,NULL,'{"cached":0,"uncached":0,"prompt":0,"output":0,"seconds":0.02005347,"cost":null}',1799075706976,1799075707010);
INSERT INTO steps VALUES(1,'first-look',2,'03-first-look.md','{"id":"first-look","title":"First look","type":"preview","inputs":["script"],"position":[580,0]}','{"phase":"done","attempt":10,"held":false,"given":["script"],"stale":[],"inputs":"b5227edd7fce","approved":null,"output":{"text":"1 scene, 1.4 s, 0 warnings","media":[{"handle":"media:63fe3182e000691cbb8fbe1c4f75781b","kind":"image","mime":"image/png","name":"sheet-1.png","bytes":11692,"width":352,"height":288,"duration":null},{"handle":"media:9740bbcf446f5fbd3cffd8a2bc5e202e","kind":"video","mime":"video/mp4","name":"draft.mp4","bytes":13856,"width":320,"height":180,"duration":1.3666666666666667}],"script":"{\"title\": \"Hi\", \"size\": [320, 180], \"voice\": \"espeak\", \"captions\": false, \"scenes\": [{\"background\": \"red\", \"say\": \"Hello.\"}]}","bundle":"media:148d8a8e1df2b5f33d0df9b9b1866377","report":{"ok":true,"title":"Hi","duration":1.3666666666666667,"fps":30.0,"width":320,"height":180,"scenes":[{"id":"1","start":0.0,"duration":1.3666666666666667}],"findings":[],"summary":"1 scene, 1.4 s, 0 warnings"},"writer":"script"},"stamp":"6ad664686ecc93305972efd3edd4cee6","error":null,"feedback":[],"previous":null,"sent_back":0}','done',NULL,NULL,NULL,NULL,NULL,1799075707016,1799075707424);
INSERT INTO steps VALUES(1,'improve',3,'04-improve.md','{"id":"improve","title":"Improve it","type":"agent","inputs":["first-look"],"template":"scriptwriter","position":[870,0],"prompt":"Look at the contact sheet and the findings of the first look as a viewer would. Mend every finding. Then mend what they miss: a dull opening, a scene that is empty or crowded, text that only repeats the voice, a weak ending.\n\nAnswer with the whole script, even if you change nothing."}','{"phase":"done","attempt":11,"held":false,"given":["first-look"],"stale":[],"inputs":"72db47c48150","approved":null,"output":{"text":"{\"title\": \"Hi\", \"size\": [320, 180], \"voice\": \"espeak\", \"captions\": false, \"scenes\": [{\"background\": \"red\", \"say\": \"Hello.\"}]}","media":[],"script":null,"bundle":null,"report":null,"writer":null},"stamp":"b078913ee8f62839b21a38e7fa6d2d37","error":null,"feedback":[],"previous":null,"sent_back":0}','done',NULL,2,NULL,NULL,'{"cached":0,"uncached":0,"prompt":0,"output":0,"seconds":0.011957626,"cost":null}',1799075707428,1799075707450);
INSERT INTO steps VALUES(1,'preview',4,'05-preview.md','{"id":"preview","title":"Preview","type":"preview","inputs":["improve"],"position":[1160,-160]}','{"phase":"done","attempt":12,"held":false,"given":["improve"],"stale":[],"inputs":"8738513aeef4","approved":null,"output":{"text":"1 scene, 1.4 s, 0 warnings","media":[{"handle":"media:63fe3182e000691cbb8fbe1c4f75781b","kind":"image","mime":"image/png","name":"sheet-1.png","bytes":11692,"width":352,"height":288,"duration":null},{"handle":"media:9740bbcf446f5fbd3cffd8a2bc5e202e","kind":"video","mime":"video/mp4","name":"draft.mp4","bytes":13856,"width":320,"height":180,"duration":1.3666666666666667}],"script":"{\"title\": \"Hi\", \"size\": [320, 180], \"voice\": \"espeak\", \"captions\": false, \"scenes\": [{\"background\": \"red\", \"say\": \"Hello.\"}]}","bundle":"media:148d8a8e1df2b5f33d0df9b9b1866377","report":{"ok":true,"title":"Hi","duration":1.3666666666666667,"fps":30.0,"width":320,"height":180,"scenes":[{"id":"1","start":0.0,"duration":1.3666666666666667}],"findings":[],"summary":"1 scene, 1.4 s, 0 warnings"},"writer":"improve"},"stamp":"3988bc4a4cb3b9ed3a0acd20eda326ee","error":null,"feedback":[],"previous":null,"sent_back":0}','done',NULL,NULL,NULL,NULL,NULL,1799075707456,1799075707644);
INSERT INTO steps VALUES(1,'caption',5,'06-caption.md','{"id":"caption","title":"Caption","type":"text","inputs":["improve"],"written":true,"position":[1160,160],"prompt":"Write the caption to post with the video of the improved script: one or two sentences that make someone want to watch it, then up to three hashtags."}','{"phase":"done","attempt":13,"held":false,"given":["improve"],"stale":[],"inputs":"5494464b9ea4","approved":null,"output":{"text":"Watch this.","media":[],"script":null,"bundle":null,"report":null,"writer":null},"stamp":"7a9a72e14ba0931c862025a933b2dfeb","error":null,"feedback":[],"previous":null,"sent_back":0}','done',NULL,3,NULL,NULL,'{"cached":0,"uncached":0,"prompt":0,"output":0,"seconds":0.009945672,"cost":null}',1799075707460,1799075707475);
INSERT INTO steps VALUES(1,'video',6,'07-video.md','{"id":"video","title":"Final video","type":"video","inputs":["preview","caption"],"approve":true,"position":[1450,0]}','{"phase":"approval","attempt":14,"held":false,"given":["preview","caption"],"stale":[],"inputs":"ffef2a0e6ec0","approved":null,"output":null,"stamp":"","error":null,"feedback":[],"previous":null,"sent_back":0}','approval','ffef2a0e6ec0',NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO steps VALUES(2,'idea',0,'01-idea.md','{"id":"idea","type":"text","prompt":"Plan A, with \"crème\" ☕"}','{"phase":"done","attempt":4,"held":false,"given":[],"stale":[],"inputs":"168d43a5d332","approved":null,"output":{"text":"Plan A, with \"crème\" ☕","media":[],"script":null,"bundle":null,"report":null,"writer":null},"stamp":"893f3e1a08b5e43e6a0789077d6991fd","error":null,"feedback":[],"previous":null,"sent_back":0}','done',NULL,NULL,NULL,NULL,NULL,1799075707773,1799075707773);
INSERT INTO steps VALUES(2,'look',1,'02-look.md','{"id":"look","type":"image","optional":true}','{"phase":"done","attempt":5,"held":false,"given":[],"stale":[],"inputs":"68f24d2cfe06","approved":null,"output":{"text":"","media":[],"script":null,"bundle":null,"report":null,"writer":null},"stamp":"c58a4a8bcbed605209e0e33aafd8f8d6","error":null,"feedback":[],"previous":null,"sent_back":0}','done',NULL,NULL,NULL,NULL,NULL,1799075707773,1799075707773);
INSERT INTO steps VALUES(2,'pay',2,'03-pay.md','{"id":"pay","title":"Pay","type":"text","inputs":["idea","look"],"approve":true,"written":true,"mode":"oneshot","agent":"ada","template":"reviewer","context":["*.txt"],"sendBack":2,"position":[1,2],"prompt":"Pay for it."}','{"phase":"failed","attempt":6,"held":false,"given":["idea","look"],"stale":[],"inputs":"b4f3446f8967","approved":"b4f3446f8967","output":null,"stamp":"","error":"The bank is shut","feedback":[],"previous":null,"sent_back":0}','failed',NULL,4,NULL,NULL,NULL,1799075707933,1799075707933);
INSERT INTO steps VALUES(3,'video',0,'01-video.md','{"id":"video","type":"video","approve":true,"prompt":"{\"size\": [320, 180], \"scenes\": [{\"duration\": 1, \"background\": \"blue\"}]}"}','{"phase":"ready","attempt":2,"held":false,"given":[],"stale":[],"inputs":"2b40a820745c","approved":"2b40a820745c","output":null,"stamp":"","error":null,"feedback":[],"previous":null,"sent_back":0}','ready',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO steps VALUES(4,'chat',0,'01-chat.md','{"id":"chat","type":"agent","mode":"chat","prompt":"Hello.","turns":[{"role":"agent","text":"Hello to you.","answers":"a8fe8d2e"}]}','{"phase":"chatting","attempt":2,"held":false,"given":[],"stale":[],"inputs":"113495bffd8d","approved":null,"output":{"text":"Hello to you.","media":[],"script":null,"bundle":null,"report":null,"writer":null},"stamp":"","error":null,"feedback":[],"previous":null,"sent_back":0}','chatting',NULL,5,NULL,NULL,'{"cached":0,"uncached":0,"prompt":0,"output":0,"seconds":0.010931081,"cost":null}',1799075708101,1799075708121);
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
INSERT INTO tasks VALUES(1,'Write the script','{"template":"scriptwriter","prompt":"Write the script of a 20 to 45 second video on the idea in the input.\n\nIf the idea is a joke, a story or a conversation, make it a skit: a cast on a set, with moods, gestures and a punchline. Otherwise make it an explainer: one point a scene, each with a picture, chart or diagram that appears on the word that names it. Open with a hook. If you were given images, use each of them by its handle.","turns":[],"input":"A greeting","earlier":[],"feedback":[],"previous":null,"context":[]}','board',NULL,0,'done','writer',NULL,NULL,1,'script',9,1,0,'{"text":"{\"title\": \"Hi\", \"size\": [320, 180], \"voice\": \"espeak\", \"captions\": false, \"scenes\": [{\"background\": \"red\", \"say\": \"Hello.\"}]}","media":[],"script":null,"bundle":null,"report":null,"writer":null}',NULL,'{"cached":0,"uncached":0,"prompt":0,"output":0,"seconds":0.02005347,"cost":null}',1799075706962,1799075707003);
INSERT INTO tasks VALUES(2,'Improve it','{"template":"scriptwriter","prompt":"Look at the contact sheet and the findings of the first look as a viewer would. Mend every finding. Then mend what they miss: a dull opening, a scene that is empty or crowded, text that only repeats the voice, a weak ending.\n\nAnswer with the whole script, even if you change nothing.","turns":[],"input":"A greeting","earlier":[{"step":"script","title":"Write the script","text":"{\"title\": \"Hi\", \"size\": [320, 180], \"voice\": \"espeak\", \"captions\": false, \"scenes\": [{\"background\": \"red\", \"say\": \"Hello.\"}]}","media":[]},{"step":"first-look","title":"First look","text":"1 scene, 1.4 s, 0 warnings","media":[{"handle":"media:63fe3182e000691cbb8fbe1c4f75781b","kind":"image","mime":"image/png","name":"sheet-1.png","bytes":11692,"width":352,"height":288,"duration":null},{"handle":"media:9740bbcf446f5fbd3cffd8a2bc5e202e","kind":"video","mime":"video/mp4","name":"draft.mp4","bytes":13856,"width":320,"height":180,"duration":1.3666666666666667}]}],"feedback":[],"previous":null,"context":[]}','board',NULL,0,'done','writer',NULL,NULL,1,'improve',11,1,0,'{"text":"{\"title\": \"Hi\", \"size\": [320, 180], \"voice\": \"espeak\", \"captions\": false, \"scenes\": [{\"background\": \"red\", \"say\": \"Hello.\"}]}","media":[],"script":null,"bundle":null,"report":null,"writer":null}',NULL,'{"cached":0,"uncached":0,"prompt":0,"output":0,"seconds":0.011957626,"cost":null}',1799075707425,1799075707450);
INSERT INTO tasks VALUES(3,'Caption','{"template":"text","prompt":"Write the caption to post with the video of the improved script: one or two sentences that make someone want to watch it, then up to three hashtags.","turns":[],"input":"A greeting","earlier":[{"step":"script","title":"Write the script","text":"{\"title\": \"Hi\", \"size\": [320, 180], \"voice\": \"espeak\", \"captions\": false, \"scenes\": [{\"background\": \"red\", \"say\": \"Hello.\"}]}","media":[]},{"step":"first-look","title":"First look","text":"1 scene, 1.4 s, 0 warnings","media":[{"handle":"media:63fe3182e000691cbb8fbe1c4f75781b","kind":"image","mime":"image/png","name":"sheet-1.png","bytes":11692,"width":352,"height":288,"duration":null},{"handle":"media:9740bbcf446f5fbd3cffd8a2bc5e202e","kind":"video","mime":"video/mp4","name":"draft.mp4","bytes":13856,"width":320,"height":180,"duration":1.3666666666666667}]},{"step":"improve","title":"Improve it","text":"{\"title\": \"Hi\", \"size\": [320, 180], \"voice\": \"espeak\", \"captions\": false, \"scenes\": [{\"background\": \"red\", \"say\": \"Hello.\"}]}","media":[]}],"feedback":[],"previous":null,"context":[]}','board',NULL,0,'done','writer',NULL,NULL,1,'caption',13,1,0,'{"text":"Watch this.","media":[],"script":null,"bundle":null,"report":null,"writer":null}',NULL,'{"cached":0,"uncached":0,"prompt":0,"output":0,"seconds":0.009945672,"cost":null}',1799075707450,1799075707475);
INSERT INTO tasks VALUES(4,'Pay','{"template":"reviewer","prompt":"Pay for it.","turns":[],"input":"","earlier":[{"step":"idea","title":"idea","text":"Plan A, with \"crème\" ☕","media":[]}],"feedback":[],"previous":null,"context":["*.txt"]}','oneshot','ada',0,'failed',NULL,NULL,NULL,2,'pay',6,1,0,NULL,'The bank is shut',NULL,1799075707855,1799075707933);
INSERT INTO tasks VALUES(5,'chat','{"template":null,"prompt":"Hello.","turns":[{"role":"user","text":"Hello."}],"input":"","earlier":[],"feedback":[],"previous":null,"context":[]}','chat',NULL,0,'done','writer',NULL,NULL,4,'chat',2,1,0,'{"text":"Hello to you.","media":[],"script":null,"bundle":null,"report":null,"writer":null}',NULL,'{"cached":0,"uncached":0,"prompt":0,"output":0,"seconds":0.010931081,"cost":null}',1799075708085,1799075708120);
CREATE TABLE leads (
  task INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
  run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  PRIMARY KEY (task, run)
);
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
INSERT INTO media VALUES('media:63fe3182e000691cbb8fbe1c4f75781b','63fe3182e000691cbb8fbe1c4f75781b.png','{"handle":"media:63fe3182e000691cbb8fbe1c4f75781b","kind":"image","mime":"image/png","name":"sheet-1.png","bytes":11692,"width":352,"height":288,"duration":null}',1799075707579);
INSERT INTO media VALUES('media:9740bbcf446f5fbd3cffd8a2bc5e202e','9740bbcf446f5fbd3cffd8a2bc5e202e.mp4','{"handle":"media:9740bbcf446f5fbd3cffd8a2bc5e202e","kind":"video","mime":"video/mp4","name":"draft.mp4","bytes":13856,"width":320,"height":180,"duration":1.3666666666666667}',1799075707615);
INSERT INTO media VALUES('media:1ded2f031f0416e436594d0080c680cb','1ded2f031f0416e436594d0080c680cb.wav','{"handle":"media:1ded2f031f0416e436594d0080c680cb","kind":"sound","mime":"audio/x-wav","name":"speech","bytes":21372,"width":null,"height":null,"duration":0.4836281179138323}',1799075707624);
INSERT INTO media VALUES('media:02e44ac414dd93d134244ebca4091bf0','02e44ac414dd93d134244ebca4091bf0','{"handle":"media:02e44ac414dd93d134244ebca4091bf0","kind":"file","mime":"application/octet-stream","name":"speech","bytes":573,"width":null,"height":null,"duration":null}',1799075707619);
INSERT INTO media VALUES('media:148d8a8e1df2b5f33d0df9b9b1866377','148d8a8e1df2b5f33d0df9b9b1866377.json','{"handle":"media:148d8a8e1df2b5f33d0df9b9b1866377","kind":"file","mime":"application/json","name":"bundle.json","bytes":377,"width":null,"height":null,"duration":null}',1799075707628);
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
CREATE TABLE library (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  title TEXT NOT NULL,
  run INTEGER REFERENCES runs ON DELETE SET NULL,
  output JSON_TEXT NOT NULL,
  created INTEGER NOT NULL
);
CREATE TABLE changes (id INTEGER PRIMARY KEY AUTOINCREMENT, topic TEXT NOT NULL, subject TEXT NOT NULL);
INSERT INTO changes VALUES(1,'run','1');
INSERT INTO changes VALUES(2,'task','1');
INSERT INTO changes VALUES(3,'run','1');
INSERT INTO changes VALUES(4,'task','1');
INSERT INTO changes VALUES(5,'task','1');
INSERT INTO changes VALUES(6,'run','1');
INSERT INTO changes VALUES(7,'run','1');
INSERT INTO changes VALUES(8,'run','1');
INSERT INTO changes VALUES(9,'run','1');
INSERT INTO changes VALUES(10,'task','2');
INSERT INTO changes VALUES(11,'run','1');
INSERT INTO changes VALUES(12,'task','2');
INSERT INTO changes VALUES(13,'task','2');
INSERT INTO changes VALUES(14,'run','1');
INSERT INTO changes VALUES(15,'task','3');
INSERT INTO changes VALUES(16,'run','1');
INSERT INTO changes VALUES(17,'run','1');
INSERT INTO changes VALUES(18,'task','3');
INSERT INTO changes VALUES(19,'task','3');
INSERT INTO changes VALUES(20,'run','1');
INSERT INTO changes VALUES(21,'run','1');
INSERT INTO changes VALUES(22,'run','2');
INSERT INTO changes VALUES(23,'run','2');
INSERT INTO changes VALUES(24,'task','4');
INSERT INTO changes VALUES(25,'task','4');
INSERT INTO changes VALUES(26,'run','2');
INSERT INTO changes VALUES(27,'run','3');
INSERT INTO changes VALUES(28,'run','4');
INSERT INTO changes VALUES(29,'task','5');
INSERT INTO changes VALUES(30,'run','4');
INSERT INTO changes VALUES(31,'task','5');
INSERT INTO changes VALUES(32,'task','5');
INSERT INTO changes VALUES(33,'run','4');
INSERT INTO changes VALUES(34,'run','4');
INSERT INTO changes VALUES(35,'run','3');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('runs',4);
INSERT INTO sqlite_sequence VALUES('changes',35);
INSERT INTO sqlite_sequence VALUES('tasks',5);
CREATE INDEX runs_by_folder ON runs (folder);
CREATE INDEX steps_by_phase ON steps (phase);
CREATE INDEX tasks_by_state ON tasks (state, leaseUntil);
CREATE INDEX tasks_by_step ON tasks (run, step);
CREATE INDEX jobs_by_state ON jobs (state);
COMMIT;
PRAGMA user_version = 1;
