//! What is known of an entry of `do` from its keys alone: how long it takes, and whether they go together.

use twe_script::{Code, Destination, Diagnostic, Event, Id, Keyword, Play};

/// Seconds that each verb takes where its entry does not say.
pub const MOVE: f64 = 1.1;
pub const SET: f64 = 0.7;
pub const BECOME: f64 = 0.9;
pub const MARK: f64 = 0.55;
pub const SEND: f64 = 1.2;
const ENTER: f64 = 0.6;
const FOLLOW: f64 = 3.0;
const ORBIT: f64 = 6.0;

pub fn of_play(play: Play) -> f64 {
    match play {
        Play::Pulse | Play::Shake | Play::Flash => 0.65,
        Play::Bounce | Play::Pop => 0.9,
        Play::Ripple => 1.6,
        Play::Confetti => 2.0,
    }
}

/// Of a `follow` or an `orbit`. Part of a lap takes more than its share, as it has to start and stop too.
pub fn of_laps(event: &Event) -> f64 {
    let laps = event.laps.map_or(1.0, |laps| laps.abs());
    (if event.orbit.is_some() { ORBIT } else { FOLLOW }) * laps.max(laps.sqrt()).max(0.2)
}

/// One verb of an entry.
struct Verb {
    name: &'static str,
    object: String,
    seconds: f64,
}

fn verbs(event: &Event) -> Vec<Verb> {
    let verb = |name, object: &str, seconds| Verb { name, object: object.into(), seconds };
    let with_id = |name, id: &Option<Id>, seconds| id.as_ref().map(|id| verb(name, &id.name, seconds));
    let destination = event.move_to.as_ref().map(|destination| match destination {
        Destination::Thing(id) => &id.name,
        Destination::Offstage(edge) => edge.name(),
        Destination::Point(_) => "",
    });
    let all = [
        event.enter.as_ref().map(|_| verb("enter", "", ENTER)),
        destination.map(|name| verb("moveTo", name, MOVE)),
        with_id("follow", &event.follow, of_laps(event)),
        with_id("orbit", &event.orbit, of_laps(event)),
        event.set.as_ref().map(|_| verb("set", "", SET)),
        with_id("become", &event.r#become, BECOME),
        event.mark.map(|mark| verb("mark", mark.name(), MARK)),
        event.play.map(|play| verb("play", play.name(), of_play(play))),
        event.send.as_ref().map(|token| verb("send", token, SEND)),
        with_id("swap", &event.swap, MOVE),
        event.exit.as_ref().map(|_| verb("exit", "", ENTER)),
    ];
    all.into_iter().flatten().collect()
}

/// Seconds that an entry takes for one thing.
pub fn seconds_of(event: &Event) -> f64 {
    let longest = || verbs(event).iter().map(|verb| verb.seconds).fold(0.0, f64::max);
    event.duration.map_or_else(longest, |duration| duration.0)
}

/// Whether an entry only stresses or changes several named things, which says that they belong together.
pub fn is_in_unison(event: &Event) -> bool {
    let stresses = matches!(event.play, Some(Play::Flash | Play::Pulse));
    event.id.0.len() > 1 && verbs(event).iter().all(|verb| verb.name == "set" || verb.name == "play" && stresses)
}

/// How long before its end an entry shows best what it does. One that leaves nothing behind is caught in the act.
pub fn hindsight(event: &Event) -> f64 {
    let goes_round = (event.follow.is_some() || event.orbit.is_some()) && event.laps.is_none() && !event.trail;
    let passes = verbs(event).iter().all(|verb| ["play", "send"].contains(&verb.name));
    if passes || goes_round { seconds_of(event) * 0.55 } else { 0.0 }
}

/// Such as `sat follow ring`.
pub fn summary(event: &Event) -> String {
    let ids: Vec<_> = event.id.0.iter().map(|id| id.name.as_str()).collect();
    let verbs: Vec<_> =
        verbs(event).iter().map(|verb| format!("{} {}", verb.name, verb.object).trim().to_owned()).collect();
    format!("{} {}", ids.join(", "), verbs.join(", "))
}

/// Keys that are missing, or that would do nothing.
pub fn misuses(event: &Event) -> Vec<Diagnostic> {
    let verbs = verbs(event);
    let has = |names: &[&str]| verbs.iter().any(|verb| names.contains(&verb.name));
    let mut found = Vec::new();
    // A misspelt verb has been reported as an unknown key.
    let is_bare = event.at.keys().all(|key| ["at", "id", "duration", "easing", "stagger", "if"].contains(&key));
    if verbs.is_empty() && is_bare {
        let hint = "add one of: moveTo, follow, orbit, set, become, mark, play, send, swap, enter, exit";
        found.push(event.at.error(Code::MissingKey, "this entry has no verb").hint(hint));
    }
    let travels = ["moveTo", "follow", "orbit", "swap"];
    if verbs.iter().filter(|verb| travels.contains(&verb.name)).count() > 1 {
        found.push(event.at.error(Code::BadValue, "a thing goes one way at a time").hint("give each its own entry"));
    }
    if has(&["send"]) && event.to.is_none() {
        found.push(event.at.error(Code::MissingKey, "`send` needs a `to`").hint("name the thing that it travels to"));
    }
    let options: [(&str, bool, &[&str]); 8] = [
        ("to", event.to.is_some(), &["send"]),
        ("side", event.side.is_some(), &["moveTo"]),
        ("arc", event.arc.is_some(), &["moveTo", "swap", "send"]),
        ("laps", event.laps.is_some(), &["follow", "orbit"]),
        ("radius", event.radius.is_some(), &["orbit"]),
        ("turn", event.turn, &travels),
        ("trail", event.trail, &travels),
        ("until", event.until.is_some() && !event.trail, &["mark"]),
    ];
    for (key, _, needs) in options.into_iter().filter(|(_, is_given, needs)| *is_given && !has(needs)) {
        let hint = if key == "to" { "to move the thing itself, write `moveTo`" } else { "remove it" };
        found.push(
            event.at.key(key).error(Code::BadValue, format!("`{key}` goes with `{}`", needs.join("` or `"))).hint(hint),
        );
    }
    found
}
