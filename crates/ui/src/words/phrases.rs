//! Small pieces of English.

use std::fmt::Display;
use std::time::Duration;

use super::safe;

/// `1 card`, `3 cards`.
pub fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    let ending = if number == "1" { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

pub fn yes_or_no(on: bool) -> &'static str {
    if on { "yes" } else { "no" }
}

/// `a, b and c`, with `last` for the `and`.
pub fn list(items: impl IntoIterator<Item = impl Display>, last: &str) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((tail, others @ [_, ..])) => format!("{} {last} {tail}", others.join(", ")),
        _ => items.concat(),
    }
}

/// `45 seconds`, `10 minutes`, `2 days`: rounded to the largest unit of which there are two, unless one is exact.
pub fn duration(seconds: u64) -> String {
    let units = [(86_400, "day"), (3_600, "hour"), (60, "minute")];
    let fits = |&(size, _): &(u64, _)| seconds >= 2 * size || (seconds == size && size > 60);
    let (size, unit) = units.into_iter().find(fits).unwrap_or((1, "second"));
    count(seconds.saturating_add(size / 2) / size, unit)
}

/// Rounded up, so that it is 0 only when the time is over.
pub fn time_left(left: Duration) -> String {
    duration(left.as_secs_f64().ceil() as u64)
}

/// The day of a time such as `2026-12-25T09:04:10Z`.
pub fn day(timestamp: &str) -> String {
    safe(timestamp).chars().take(10).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_read_as_english() {
        assert_eq!([&[][..], &["a"], &["a", "b", "c"]].map(|items| list(items, "or")), ["", "a", "a, b or c"]);
    }

    #[test]
    fn a_duration_has_one_unit() {
        let said = [1, 60, 600, 3_600, 5_400, 172_799].map(duration);
        assert_eq!(said, ["1 second", "60 seconds", "10 minutes", "1 hour", "90 minutes", "48 hours"]);
    }
}
