//! Durations such as `50ms`, `90s`, `10m` and `2h`.

use std::time::Duration;

use fundu::{CustomDurationParser, CustomTimeUnit, SaturatingInto, TimeUnit};

use super::excerpt;
use crate::{Error, Result};

const UNITS: [(&str, u64); 5] = [("h", 3_600_000_000), ("m", 60_000_000), ("s", 1_000_000), ("ms", 1_000), ("us", 1)];
const SPELLINGS: [CustomTimeUnit; 5] = [
    CustomTimeUnit::with_default(TimeUnit::Hour, &["h", "hour", "hours"]),
    CustomTimeUnit::with_default(TimeUnit::Minute, &["m", "min", "mins", "minute", "minutes"]),
    CustomTimeUnit::with_default(TimeUnit::Second, &["s", "sec", "secs", "second", "seconds"]),
    CustomTimeUnit::with_default(TimeUnit::MilliSecond, &["ms"]),
    CustomTimeUnit::with_default(TimeUnit::MicroSecond, &["us"]),
];
const YEAR: Duration = Duration::from_hours(24 * 365);

/// Reads a number and its unit, to the microsecond. Zero is allowed; callers that need more must check.
pub fn parse_duration(text: &str) -> Result<Duration> {
    let parser = CustomDurationParser::builder().time_units(&SPELLINGS).allow_time_unit_delimiter();
    let lower = text.trim().to_ascii_lowercase().replace(char::is_whitespace, " ");
    let problem =
        match parser.disable_exponent().disable_infinity().build().parse(&lower).map(|time| time.saturating_into()) {
            Ok(time) if time > YEAR => "longer than the limit of a year",
            Ok(time) if lower.ends_with(char::is_alphabetic) => {
                return Ok(Duration::from_micros((Duration::as_nanos(&time) as u64 + 500) / 1000));
            }
            _ => "not a duration; write a number and a unit, like 50ms, 90s, 10m or 2h",
        };
    Err(Error::input(format!("`{}` is {problem}", excerpt(text))))
}

/// Writes a duration in the largest unit that keeps it whole, so that it reads back the same.
pub fn format_duration(duration: Duration) -> String {
    let micros = duration.as_micros() as u64;
    match UNITS.iter().find(|(_, unit)| micros >= *unit && micros.is_multiple_of(*unit)) {
        Some((name, unit)) => format!("{}{name}", micros / unit),
        None => "0s".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_read_back_as_written() {
        for text in ["50ms", "90s", "10m", "2h", "250us", "0s"] {
            assert_eq!(format_duration(parse_duration(text).unwrap()), text);
        }
        for (text, millis) in
            [(" 1.5 Min", 90_000), (".5s", 500), ("+1.s", 1000), ("0.30000000000000004s", 300), ("-0h", 0)]
        {
            assert_eq!(parse_duration(text), Ok(Duration::from_millis(millis)), "{text}");
        }
    }

    #[test]
    fn a_duration_needs_a_unit_and_a_sane_size() {
        for text in ["", "10", "s", "-1s", "nan s", "1e3s", "10 parsecs", "99999999999999999999h"] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }
}
