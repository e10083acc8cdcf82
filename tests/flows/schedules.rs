//! Schedules never lose or double a firing.

use serde_json::json;
use twe_workspace::now;

use crate::{
    desk::Desk,
    office::{assert_has, until},
};

const DAY: i64 = 86_400_000;

fn make_due(desk: &Desk, days_ago: i64) {
    let database = rusqlite::Connection::open(desk.path(".twe/twe.db")).unwrap();
    database.execute("UPDATE schedules SET next = ?", [now() - days_ago * DAY]).unwrap();
}

#[test]
fn missed_times_fire_once_on_return_even_with_two_servers() {
    let desk = Desk::office();
    desk.flow("f", &[("a", "type: text", "Hi")]);
    for action in ["--flow f --input news", "--task tidy", "--message hello"] {
        let added =
            desk.run(&format!("schedule add {action} --at 2020-01-01T09:00 --every 52w --time-zone Asia/Tokyo"));
        assert_has(String::from_utf8_lossy(&added.stdout), "09:00 JST");
        assert_has(String::from_utf8_lossy(&added.stdout), "Nothing is running that would fire it");
    }
    make_due(&desk, 900);
    // An edit does not lose the firing that is owed.
    let edited = desk.twe("schedule edit 3 --message welcome --at 8:00");
    assert_eq!(edited["schedules"][0]["timetable"]["start"], "2020-01-01T08:00:00");
    let servers = [desk.serve(), desk.serve()];
    until("they fire", || desk.workspace().schedules().unwrap().iter().all(|it| it.firings > 0).then_some(()));
    assert_eq!(desk.twe("schedule")["isRunning"], true);
    drop(servers);
    let workspace = desk.workspace();
    workspace.fire_schedules(now()).unwrap();
    assert_eq!(workspace.runs(None, 9).unwrap().iter().map(|run| &run.input[..]).collect::<Vec<_>>(), ["news"]);
    assert_eq!(workspace.tasks(9).unwrap().len(), 1);
    assert_eq!(workspace.messages(None).unwrap().iter().map(|it| &it.text[..]).collect::<Vec<_>>(), ["welcome"]);
}

#[test]
fn racing_clocks_fire_each_day_of_a_year_once() {
    let desk = Desk::office();
    let first = desk.twe("schedule add --message tick --at 02:30 --every daily --time-zone Europe/Paris")["schedules"]
        [0]["next"]
        .as_i64()
        .unwrap();
    let tick = || {
        let workspace = desk.workspace();
        (0..=365 * 6).for_each(|step| workspace.fire_schedules(first + step * DAY / 6 + DAY / 12).unwrap());
    };
    std::thread::scope(|scope| (0..3).for_each(|_| drop(scope.spawn(tick))));
    assert_eq!(desk.workspace().schedule(1).unwrap().firings, 366);
}

#[test]
fn a_deleted_or_paused_schedule_does_not_fire_and_a_broken_one_says_why() {
    let desk = Desk::office();
    desk.flow("f", &[("a", "type: text", "Hi")]);
    ["--message deleted", "--message paused", "--flow f"]
        .iter()
        .for_each(|it| drop(desk.twe(&format!("schedule add {it} --at 09:00 --every weekly"))));
    ["schedule delete 1", "schedule pause 2"].iter().for_each(|command| drop(desk.twe(command)));
    assert_has(&desk.exits(1, "flow delete f")["error"], "schedule 3 runs `f`");
    std::fs::remove_dir_all(desk.path(".twe/flows/f")).unwrap();
    desk.workspace().fire_schedules(now() + 8 * DAY).unwrap();
    let messages = desk.workspace().messages(None).unwrap();
    assert_eq!(messages.len(), 1);
    assert_has(&messages[0].text, "there is no flow `f`");

    assert_has(&desk.exits(1, "schedule add --message x --at 2020-01-01T09:00")["error"], "has passed");
    let served = desk.serve();
    let add = |every: &str| {
        let body = json!({ "action": { "type": "post_message", "text": "x" }, "timetable": { "start": "09:00", "every": every } });
        served.call_as(&served.token, "POST /api/schedules", body).0
    };
    assert_eq!(["4m", "5m", "1y", "2y"].map(add), [422, 200, 200, 422]);
}
