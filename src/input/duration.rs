//! Durations such as `50ms`, `90s`, `10m` and `2h`.

use std::time::Duration;

use super::excerpt;
use crate::{Error, Result};

const UNITS: [(&str, u64); 5] = [("h", 3_600_000_000), ("m", 60_000_000), ("s", 1_000_000), ("ms", 1_000), ("us", 1)];
const LONGEST_HOURS: f64 = 24.0 * 365.0;

/// Reads a number and its unit. Zero is allowed; callers that need more must check.
pub(crate) fn parse_duration(text: &str) -> Result<Duration> {
    let lower = text.trim().to_ascii_lowercase();
    let (number, unit) = lower.split_at(lower.find(char::is_alphabetic).unwrap_or(lower.len()));
    let unit = match unit {
        "sec" | "secs" | "second" | "seconds" => "s",
        "min" | "mins" | "minute" | "minutes" => "m",
        "hour" | "hours" => "h",
        other => other,
    };
    let micros = UNITS.iter().find(|(name, _)| *name == unit).map(|&(_, micros)| micros);
    match (number.trim().parse::<f64>(), micros) {
        (Ok(number), Some(micros)) if number >= 0.0 => {
            let total = number * micros as f64;
            if total > LONGEST_HOURS * UNITS[0].1 as f64 {
                return Err(Error::input(format!("`{}` is longer than the limit of a year", excerpt(text))));
            }
            Ok(Duration::from_micros(total.round() as u64))
        }
        _ => Err(Error::input(format!(
            "`{}` is not a duration; write a number and a unit, like 50ms, 90s, 10m or 2h",
            excerpt(text)
        ))),
    }
}

/// Writes a duration in the largest unit that keeps it whole, so that it reads back the same.
pub(crate) fn format_duration(duration: Duration) -> String {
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
        assert_eq!(parse_duration(" 1.5 Min").unwrap(), Duration::from_secs(90));
    }

    #[test]
    fn a_duration_needs_a_unit_and_a_sane_size() {
        for text in ["", "10", "s", "-1s", "nan s", "1e3s", "10 parsecs", "99999999999999999999h"] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }
}
