//! The viewer's figures and its words on what is happening.

use std::collections::VecDeque;

use life::{BigUint, Edges, Rule};
use num_traits::FromPrimitive;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::camera::Camera;
use super::figures::{brief, fate};
use super::simulation::State;
use super::speed::Speed;
use super::timeline::TREND;
use crate::shell::{Canvas, Cut, Theme};
use crate::words::safe;

/// Such as `B3/S23, 64×48 torus`.
pub fn world(rule: Rule) -> String {
    let side = |side: Option<u32>| side.map_or("endless".into(), |side| side.to_string());
    let size = format!("{}×{}", side(rule.width()), side(rule.height()));
    match rule.edges() {
        None => format!("{rule}, unbounded"),
        Some(Edges::Wrap) => format!("{}, {size} torus", rule.unbounded()),
        Some(_) => format!("{}, {size} with dead edges", rule.unbounded()),
    }
}

/// The generation, the population and its trend, the rate and the pattern's size, as far as they fit.
pub fn draw_figures(canvas: &mut Canvas, mut row: Rect, state: &State) {
    let (theme, moment) = (canvas.theme, &state.moment);
    let figure =
        |name: &'static str, value: String| vec![Span::styled(name, theme.faint()), format!(" {value:5}").bold()];
    let is_moving = state.is_running && !moment.is_final();
    let rate = state.rate.filter(|_| is_moving).and_then(|rate| BigUint::from_f64(rate.round()));
    let size = moment.bounds.as_ref().map(|bounds| format!("{}×{}", brief(&bounds.width), brief(&bounds.height)));
    let mut population = figure("pop", brief(&moment.population));
    population.push(Span::styled(
        format!(" {}", sparkline(&moment.trend, TREND.min((row.width / 5).into()), theme)),
        theme.accent(),
    ));
    let parts = [
        Some(figure("gen", brief(&moment.generation))),
        Some(population),
        Some(figure("rate", format!("{}/s", brief(&rate.unwrap_or_default())))),
        size.map(|size| figure("size", size)),
    ];
    for (at, line) in parts.into_iter().flatten().map(Line::from).enumerate() {
        let width = line.width() as u16;
        if at < 2 || width <= row.width {
            canvas.line(row.cut_left(width + 2), line);
        }
    }
}

fn sparkline(trend: &VecDeque<f64>, cells: usize, theme: Theme) -> String {
    let bars = if theme.unicode {
        ['▁', '▂', '▃', '▄', '▅', '▆', '▇']
    } else {
        ['_', '.', ',', '-', '=', '*', '^']
    };
    let shown = trend.range(trend.len().saturating_sub(cells)..);
    let (low, high) = shown.clone().fold((f64::MAX, 0f64), |(low, high), &value| (low.min(value), high.max(value)));
    let bar = |value: &f64| bars[((value - low) / (high - low).max(1.0) * 6.0).round() as usize];
    format!("{:cells$}", shown.map(bar).collect::<String>())
}

/// What is happening, most pressing first.
pub fn activity(state: &State, is_drawing: bool, theme: Theme) -> Line<'static> {
    let moment = &state.moment;
    match (&state.notice, &state.progress) {
        (Some(Ok(news)), _) => return Line::styled(safe(news).into_owned(), theme.good()),
        (Some(Err(problem)), _) => return Line::styled(safe(problem).into_owned(), theme.bad()),
        (None, Some((reached, goal))) => {
            return Line::styled(format!("computing: {} of {}", brief(reached), brief(goal)), theme.notable());
        }
        (None, None) => {}
    }
    let mode = match (is_drawing, state.is_running) {
        (true, _) => Some("drawing".bold()),
        (_, false) => Some("paused".bold()),
        _ => moment.cycle.is_none().then(|| "running".into()),
    };
    let fate = moment.cycle.as_ref().map(|cycle| Span::styled(fate(&moment.pattern, cycle), theme.notable().bold()));
    let gap = (mode.is_some() && fate.is_some()).then(|| "  ".into());
    [mode, gap, fate].into_iter().flatten().collect()
}

/// The speed, the zoom and the like, most useful first.
pub fn settings(state: &State, camera: &Camera) -> Vec<String> {
    let scale = camera.zoom.scale();
    let is_cut_off = state.moment.bounds.as_ref().is_some_and(|bounds| !camera.shows(bounds));
    let parts = [
        Some(speed(state.speed)),
        (scale > 0).then(|| format!("1:{}", power_of_two(scale as usize))),
        is_cut_off.then(|| "f shows all".into()),
        camera.follows.map(|_| "following".into()),
        state.engine.map(String::from),
    ];
    parts.into_iter().flatten().collect()
}

fn speed(speed: Speed) -> String {
    match speed.exponent() {
        0 => format!("speed {}/s", speed.frames_a_second()),
        exponent => format!("speed {} a frame", power_of_two(exponent)),
    }
}

fn power_of_two(exponent: usize) -> String {
    if exponent <= 10 { (1 << exponent).to_string() } else { format!("2^{exponent}") }
}
