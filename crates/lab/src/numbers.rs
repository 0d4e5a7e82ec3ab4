//! Numbers as people write them, for sentences, tables and axes.

/// Three significant digits: `0.0123`, `512`, `48.1k`, `20.3M`.
pub(super) fn compact(number: f64) -> String {
    let units = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (unit, suffix) = units.into_iter().find(|&(unit, _)| number.abs() >= unit * 0.9995).unwrap_or((1.0, ""));
    let scaled = number / unit;
    if scaled == 0.0 {
        return "0".into();
    }
    if !(1e-4..1e3).contains(&scaled.abs()) {
        return format!("{number:.1e}").replace(".0e", "e").replace('-', "−");
    }
    let digits = fixed(scaled, (2.0 - scaled.abs().log10().floor()) as usize);
    let digits = if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { &digits };
    format!("{digits}{suffix}")
}

/// `number` to so many decimals, with a true minus sign and never a negative zero.
pub(super) fn fixed(number: f64, decimals: usize) -> String {
    let digits = format!("{:.decimals$}", number.abs());
    if number < 0.0 && digits.contains(|c| c != '0' && c != '.') { format!("−{digits}") } else { digits }
}

/// A count in full: `1,250,000`.
pub(super) fn count(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", count(number / 1000), number % 1000) }
}

/// A time in the unit that suits it: `340 µs`, `1.5 s`, `12 min`.
pub(super) fn duration(seconds: f64) -> String {
    let units = [(7200.0, 3600.0, "h"), (300.0, 60.0, "min"), (1.0, 1.0, "s"), (1e-3, 1e-3, "ms"), (1e-6, 1e-6, "µs")];
    match units.into_iter().find(|&(from, ..)| seconds >= from * 0.9995) {
        Some((_, unit, name)) => format!("{} {name}", compact(seconds / unit)),
        None if seconds > 0.0 => format!("{} ns", compact(seconds * 1e9)),
        None => "0 s".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_as_people_write_them() {
        let cases = [(0.0, "0"), (0.01234, "0.0123"), (100.0, "100"), (-48_120.0, "−48.1k"), (999_999.0, "1M")];
        for (number, text) in cases {
            assert_eq!(compact(number), text);
        }
        assert_eq!(fixed(-0.001, 2), "0.00");
        assert_eq!(count(1_050_007), "1,050,007");
        assert_eq!([duration(0.00034), duration(720.0)], ["340 µs", "12 min"]);
    }
}
