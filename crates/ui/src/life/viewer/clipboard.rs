//! Patterns to and from the terminal's clipboard.

use life::Bounds;

use super::dialog::Dialog;
use super::{Mode, Viewer};
use crate::life::numbers::abbreviated;
use crate::shell::{InputOutcome, MAX_PASTE_BYTES};

const TOO_LONG: &str = "That is too long for a terminal, but p pastes it here.";

impl Viewer {
    /// Keeps just enough of a paste that is too long to know that it was.
    pub(super) fn add_to_paste(&mut self, character: char) -> InputOutcome {
        if self.pasted.len() <= MAX_PASTE_BYTES {
            self.pasted.push(character);
        }
        InputOutcome::Used
    }

    pub(super) async fn finish_paste(&mut self) -> InputOutcome {
        let text = std::mem::take(&mut self.pasted);
        self.simulation.set_notice(None);
        (self.dialog, self.is_warned_of_loss) = (None, false);
        if text.len() > MAX_PASTE_BYTES {
            self.tell(Err(format!("The paste is too long: the limit is {} MiB.", MAX_PASTE_BYTES >> 20)));
        } else if !text.is_empty() {
            self.float(move |editor| editor.paste(&editor.read(&text).map_err(|error| format!("paste: {error}"))?))
                .await;
        }
        InputOutcome::Used
    }

    /// Copies an area or the whole pattern, and returns whether it did.
    pub(super) async fn copy(&mut self, area: Option<Bounds>) -> bool {
        let has_files = self.store.is_some();
        let copied = self.edit(move |editor| {
            let population = editor.copy(area.as_ref())?.population();
            let rle = editor.copied_rle()?;
            // A copy is all the saving that a guest can do.
            if !has_files && area.is_none() && rle.is_some() {
                editor.mark_saved();
            }
            Ok((abbreviated(&population), rle))
        });
        let Some((cells, rle)) = copied.await else { return false };
        // No terminal says whether it has taken the text.
        self.tell(match (&rle, has_files) {
            (Some(_), true) => Ok(format!("Copied {cells} cells. If the clipboard is empty, w writes a file.")),
            (Some(_), false) => Ok(format!("Copied {cells} cells. If the clipboard is empty, w shows the RLE.")),
            (None, true) => Err(format!("{TOO_LONG} w writes a file.")),
            (None, false) => Err(TOO_LONG.into()),
        });
        self.copied = rle;
        true
    }

    pub(super) async fn cut(&mut self, area: Bounds) {
        if self.copy(Some(area.clone())).await {
            self.edit(move |editor| editor.clear(&area)).await;
            self.mode = Mode::Watch;
        }
    }

    /// For a terminal that keeps its clipboard to itself: the last copy as a file, or else as text to select.
    pub(super) async fn offer_copy(&mut self) {
        if self.store.is_some() {
            if let Some(copy) = self.edit(|editor| editor.copied().cloned()).await {
                self.ask_to_save(Some(copy));
            }
        } else if let Some(rle) = self.edit(|editor| Ok(editor.copied_rle()?.ok_or(TOO_LONG)?)).await {
            // The page would wrap a long comment, and its second row would be no RLE.
            let lines = rle.split_inclusive('\n').filter(|line| !line.starts_with('#') || line.starts_with("#CXRLE"));
            self.dialog = Some(Dialog::page(&String::from_iter(lines)));
        }
    }
}
