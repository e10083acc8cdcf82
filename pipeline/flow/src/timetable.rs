//! When a schedule is due.

use jiff::{SignedDuration, Span, Timestamp, civil::DateTime, tz::TimeZone};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const SHORTEST: SignedDuration = SignedDuration::from_mins(5);
const LONGEST: SignedDuration = SignedDuration::from_hours(366 * 24);

/// A first time, and how it repeats. Days, weeks and months keep the time on the clock through daylight saving;
/// minutes and hours are elapsed time.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Timetable {
    /// On the zone's clock, such as `2027-03-01T09:00`.
    pub start: String,
    /// `hourly`, `daily`, `weekly`, or from `5m` to `1y`, such as `90m`, `2d` or `1mo`. Without it, once.
    #[serde(default)]
    pub every: Option<String>,
    /// Such as `Europe/Paris`. Default: this computer's.
    #[serde(default)]
    pub time_zone: Option<String>,
}

impl Timetable {
    fn zone(&self) -> Result<TimeZone, String> {
        let named = |name: &String| TimeZone::get(name).map_err(|_| format!("unknown time zone `{name}`"));
        self.time_zone.as_ref().map_or(Ok(TimeZone::system()), named)
    }

    fn span(every: &str) -> Result<Span, String> {
        let names = [("hourly", "1h"), ("daily", "1d"), ("weekly", "1w"), ("monthly", "1mo"), ("yearly", "1y")];
        let text = names.iter().find(|(name, _)| every.eq_ignore_ascii_case(name)).map_or(every, |(_, span)| span);
        let span: Span = text
            .parse()
            .map_err(|_| format!("cannot read `{every}`; use hourly, daily, weekly or a span such as 90m"))?;
        let length = span.to_duration(jiff::civil::date(2001, 1, 1)).ok();
        let fits = length.is_some_and(|length| (SHORTEST..=LONGEST).contains(&length));
        fits.then_some(span).ok_or(format!("a schedule repeats every 5 minutes to a year, not every {every}"))
    }

    /// `9:00` as `09:00`.
    fn padded(start: &str) -> String {
        let (before, hour) = start.split_at(start.rfind(['T', ' ']).map_or(0, |at| at + 1));
        format!("{before}{}{hour}", if hour.find(':') == Some(1) { "0" } else { "" })
    }

    /// `start` for an edit to `written`. A time of day alone keeps the date, and so the weekday.
    pub fn start_at(&self, written: &str) -> String {
        let is_time = !written.contains('-') && Self::padded(written).parse::<jiff::civil::Time>().is_ok();
        self.start.split_once('T').filter(|_| is_time).map_or(written.into(), |(date, _)| format!("{date}T{written}"))
    }

    /// Gives `start` a date if it is only a time of day: the next one after `now`. Names the zone.
    pub fn settled(mut self, now: Timestamp) -> Result<Self, String> {
        let zone = self.zone()?;
        self.start = Self::padded(&self.start);
        self.time_zone = zone.iana_name().map(str::to_owned).or(self.time_zone);
        let today = now.to_zoned_datetime(zone.clone()).datetime();
        let start = match (
            self.start.parse::<Timestamp>(),
            self.start.parse::<DateTime>(),
            self.start.parse::<jiff::civil::Time>(),
        ) {
            (Ok(instant), ..) => instant.to_zoned_datetime(zone).datetime(),
            (_, Ok(start), _) => start,
            (.., Ok(time)) if time > today.time() => today.date().to_datetime(time),
            (.., Ok(time)) => today.date().tomorrow().map_err(|error| error.to_string())?.to_datetime(time),
            _ => return Err(format!("cannot read the time `{}`; write it as 09:00 or 2027-03-01T09:00", self.start)),
        };
        self.start = start.to_string();
        self.next_after(now).map(|_| self)
    }

    /// The first time after `time`, if there is one. A time that the clock skips comes an hour later, and one that it
    /// shows twice comes the first time.
    pub fn next_after(&self, time: Timestamp) -> Result<Option<Timestamp>, String> {
        let (zone, start) = (self.zone()?, self.start.parse::<DateTime>().map_err(|error| error.to_string())?);
        let first = zone.to_timestamp(start).map_err(|error| error.to_string())?;
        let Some(span) = self.every.as_deref().map(Self::span).transpose()? else {
            return Ok((first > time).then_some(first));
        };
        // Always counted from the start, so that a skipped hour or a short month moves no later time.
        let nth = |count: i64| match SignedDuration::try_from(span) {
            Ok(length) => first.checked_add(SignedDuration::from_secs(length.as_secs().checked_mul(count)?)).ok(),
            Err(_) => zone.to_timestamp(start.checked_add(span.checked_mul(count).ok()?).ok()?).ok(),
        };
        let (mut low, mut high) = (0, 1 << 34);
        while low < high {
            let middle = (low + high) / 2;
            if nth(middle).is_some_and(|due| due <= time) { low = middle + 1 } else { high = middle }
        }
        Ok(nth(low))
    }

    /// A time on this timetable's clock.
    pub fn show(&self, time: Timestamp) -> String {
        time.to_zoned_datetime(self.zone().unwrap_or(TimeZone::UTC)).strftime("%a %Y-%m-%d %H:%M %Z").to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn times(start: &str, every: &str, count: usize) -> Vec<String> {
        let table =
            Timetable { start: start.into(), every: Some(every.into()), time_zone: Some("America/New_York".into()) };
        let next = |time: &Timestamp| table.next_after(*time).unwrap();
        std::iter::successors(next(&Timestamp::UNIX_EPOCH), next)
            .take(count)
            .map(|it| table.show(it)[9..].into())
            .collect()
    }

    #[test]
    fn daylight_saving_days_fire_once() {
        assert_eq!(times("2027-03-13T02:30", "daily", 3), ["03-13 02:30 EST", "03-14 03:30 EDT", "03-15 02:30 EDT"]);
        assert_eq!(times("2027-11-06T01:30", "daily", 3), ["11-06 01:30 EDT", "11-07 01:30 EDT", "11-08 01:30 EST"]);
        assert_eq!(times("2027-11-07T00:30", "hourly", 3), ["11-07 00:30 EDT", "11-07 01:30 EDT", "11-07 01:30 EST"]);
    }

    #[test]
    fn a_short_month_moves_no_later_one() {
        assert_eq!(times("2027-01-31T09:00", "1mo", 3), ["01-31 09:00 EST", "02-28 09:00 EST", "03-31 09:00 EDT"]);
    }

    #[test]
    fn spans_run_from_five_minutes_to_a_year() {
        let fits =
            ["5m", "1y", "366d", "PT90M", "4m", "13mo", "-1h", "soon"].map(|every| Timetable::span(every).is_ok());
        assert_eq!(fits, [true, true, true, true, false, false, false, false]);
    }
}
