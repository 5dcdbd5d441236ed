//! What a pattern has turned out to be, in words and as JSON.

use std::collections::BTreeMap;

use life::{Identity, Kind, Limit, Tally};
use num_integer::Integer;
use serde_json::{Value, json};

use super::numbers::grouped;

/// How far the search goes, unless the person says otherwise.
pub const GENERATIONS: u64 = 1 << 32;
/// How long it may take.
pub const SECONDS: u64 = 20;

/// A row for each fact. To be stopped means that the time ran out.
pub fn text(identity: &Identity) -> String {
    let number = |number: u64| grouped(&number.into());
    let speed = identity.displacement.zip(identity.period);
    let rows = [
        ("kind", Some(describe_kind(identity))),
        ("lifespan", identity.lifespan.map(number)),
        ("period", identity.period.filter(|_| identity.kind != Kind::StillLife).map(number)),
        ("speed", speed.map(|(by @ [x, y], period)| format!("{}, by ({x}, {y}) in a period", self::speed(by, period)))),
        ("apgcode", identity.apgcode.clone()),
        ("census", identity.census.as_deref().map(table)),
        ("fires", identity.output.as_deref().map(table)),
        ("limit", identity.limit.map(describe_limit)),
    ];
    let row =
        |(name, value): (&str, Option<String>)| Some(format!("{name:10}{}", value?.replace('\n', "\n          ")));
    rows.into_iter().filter_map(row).collect::<Vec<_>>().join("\n")
}

/// What does not apply is left out.
pub fn json(identity: &Identity) -> String {
    let counts = |tallies: &[Tally]| Value::from_iter(tallies.iter().map(|tally| (&tally.apgcode, tally.count)));
    let tallies = identity.census.iter().chain(&identity.output).flatten();
    let names: BTreeMap<_, _> = tallies.filter_map(|tally| Some((&tally.apgcode, tally.name?))).collect();
    let mut report = json!({
        "kind": kind(identity.kind),
        "period": identity.period,
        "displacement": identity.displacement,
        "speed": identity.displacement.zip(identity.period).map(|(by, period)| speed(by, period)),
        "apgcode": identity.apgcode,
        "lifespan": identity.lifespan,
        "census": identity.census.as_deref().map(counts),
        "fires": identity.output.as_deref().map(counts),
        "names": (!names.is_empty()).then_some(names),
        "limit": identity.limit.map(|(limit, generation)| json!({"on": resource(limit), "generation": generation})),
    });
    report.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
    report.to_string()
}

fn kind(kind: Kind) -> &'static str {
    match kind {
        Kind::StillLife => "still life",
        Kind::Oscillator => "oscillator",
        Kind::Spaceship => "spaceship",
        Kind::Gun => "gun",
        Kind::Settles => "settles",
        Kind::Dies => "dies",
        _ => "unknown",
    }
}

/// With what a lone object is, since a gun with an eater, say, takes a few generations to become an oscillator.
fn describe_kind(identity: &Identity) -> String {
    let outcome = match (identity.kind, identity.census.as_deref(), identity.period) {
        (Kind::Settles, Some([Tally { count: 1, .. }]), None) => " into a spaceship",
        (Kind::Settles, Some([Tally { count: 1, .. }]), Some(1)) => " into a still life",
        (Kind::Settles, Some([Tally { count: 1, .. }]), Some(_)) => " into an oscillator",
        _ => "",
    };
    format!("{}{outcome}", kind(identity.kind))
}

fn describe_limit((limit, generation): (Limit, u64)) -> String {
    match limit {
        Limit::Side => "too wide or too high for an apgcode".into(),
        _ => format!("out of {} at generation {}", resource(limit), grouped(&generation.into())),
    }
}

fn resource(limit: Limit) -> &'static str {
    match limit {
        Limit::Generations => "generations",
        Limit::Stopped => "time",
        Limit::Side => "side",
        _ => "memory",
    }
}

/// Such as `c/4 diagonal`, `2c/5 orthogonal` or `(2,1)c/6 oblique`.
fn speed([x, y]: [i64; 2], period: u64) -> String {
    let (x, y) = (x.unsigned_abs(), y.unsigned_abs());
    let divisor = x.gcd(&y).gcd(&period);
    let (longer, shorter, period) = (x.max(y) / divisor, x.min(y) / divisor, period / divisor);
    let factor = if longer == 1 { String::new() } else { longer.to_string() };
    let light = if period == 1 { "c".into() } else { format!("c/{period}") };
    match shorter {
        0 => format!("{factor}{light} orthogonal"),
        _ if shorter == longer => format!("{factor}{light} diagonal"),
        _ => format!("({longer},{shorter}){light} oblique"),
    }
}

fn table(tallies: &[Tally]) -> String {
    let digits = tallies.iter().map(|tally| tally.count.to_string().len()).max().unwrap_or(0);
    let row = |Tally { apgcode, name, count, .. }: &Tally| match name {
        Some(name) => format!("{count:digits$} {name} ({apgcode})"),
        None => format!("{count:digits$} {apgcode}"),
    };
    tallies.iter().map(row).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn speeds_are_written_in_their_lowest_terms() {
        let speeds = [([1, -1], 4), ([-2, 0], 4), ([0, 2], 5), ([1, 2], 6), ([1, 0], 1)].map(|(by, p)| speed(by, p));
        assert_eq!(speeds, ["c/4 diagonal", "c/2 orthogonal", "2c/5 orthogonal", "(2,1)c/6 oblique", "c orthogonal"]);
    }
}
