//! Trains one of the networks of `strong` and `expert` from nothing and writes its weights, the same on every run.

use std::path::Path;
use std::process::ExitCode;

use games::eights::{NetworkKind, Trainer};

const GAMES_A_ROUND: u32 = 12_800;

fn main() -> std::io::Result<ExitCode> {
    let (name, kind, rounds) = match std::env::args().nth(1).as_deref() {
        Some("duel") => ("duel", NetworkKind::Duel, 150),
        Some("crowd") => ("crowd", NetworkKind::Crowd, 100),
        Some("brisk") => ("brisk", NetworkKind::Brisk, 100),
        _ => {
            eprintln!("usage: cargo run --release -p parlor-games --example train duel|crowd|brisk");
            return Ok(ExitCode::from(2));
        }
    };
    let mut trainer = Trainer::new(kind);
    for round in 0..rounds {
        let score = trainer.train(GAMES_A_ROUND, 1.0 - round as f32 / rounds as f32);
        eprintln!("round {} of {rounds}: {:.1}% against greedy", round + 1, 100.0 * score);
    }
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("src/eights/expert/{name}.weights"));
    std::fs::write(&path, trainer.weights())?;
    eprintln!("wrote {}", path.display());
    Ok(ExitCode::SUCCESS)
}
