//! Going to whatever a code stands for. Nobody can tell a table's from a season's by its looks.

use protocol::{Code, ErrorCode, Refusal, State, Status};

use super::seasons::SeasonScreen;
use super::{AppContext, Screen, Transition};
use crate::words::unknown_code;

/// Sits down at a waiting table if `sits` says so, and watches any other. `show` places a season's screen.
pub async fn open_code(
    cx: &mut AppContext,
    code: Code,
    sits: fn(&AppContext, &State) -> bool,
    show: fn(Box<dyn Screen>) -> Transition,
) -> Result<Transition, Refusal> {
    match cx.watch(code).await {
        Err(refusal) if refusal.code == ErrorCode::NotFound => {
            return match SeasonScreen::load(cx, code).await {
                Err(refusal) if refusal.code == ErrorCode::NotFound => Err(refusal.code.because(unknown_code(code))),
                season => Ok(show(Box::new(season?))),
            };
        }
        watched => watched?,
    }
    if cx.model.state(code).is_some_and(|state| state.status == Status::Waiting && sits(cx, &state)) {
        cx.enter(code).await?;
    }
    Ok(Transition::Table(code))
}
