//! The questions that are asked in the viewer's last row.

use life::{Pattern, Rule};
use ratatui::layout::Rect;
use ratatui::style::Stylize;

use super::{Mode, Viewer};
use crate::life::numbers::parse_generations;
use crate::life::simulation::Request;
use crate::shell::{Canvas, Input, InputOutcome, Key, RectExt, width};
use crate::widgets::TextField;

const MAX_ANSWER: usize = 4000;

pub struct Prompt {
    question: Question,
    field: TextField,
}

pub enum Question {
    Generation,
    Rule,
    Open,
    Apgcode,
    Save {
        /// In place of the current generation.
        copy: Option<Box<Pattern>>,
        /// Enter has been pressed once on this name, which is taken.
        taken: Option<String>,
    },
}

impl Prompt {
    pub fn new(question: Question, suggestion: &str) -> Prompt {
        Prompt { question, field: TextField::new(suggestion, MAX_ANSWER) }
    }

    pub fn draw(&self, canvas: &mut Canvas, mut row: Rect) {
        let label = match &self.question {
            Question::Generation => "Go to generation: ",
            Question::Rule => "Rule: ",
            Question::Open => "Open a file or an apgcode: ",
            Question::Apgcode => "Open an apgcode: ",
            Question::Save { taken: Some(name), .. } if *name == self.field.text() => "It exists; enter replaces it: ",
            Question::Save { .. } => "Save as (.rle .mc .cells .txt): ",
        };
        canvas.line(row.cut_left(width(label)), label.bold());
        self.field.draw(canvas, row);
    }
}

impl Viewer {
    pub(super) fn ask_to_save(&mut self, copy: Option<Pattern>) {
        self.simulation.pause_for(Request::Stop);
        let name = if copy.is_some() { "copy.rle" } else { "life.rle" };
        self.prompt = Some(Prompt::new(Question::Save { copy: copy.map(Box::new), taken: None }, name));
    }

    pub(super) async fn answer(&mut self, input: Input) -> InputOutcome {
        if let Some(prompt) = &mut self.prompt
            && !matches!(input, Input::Key(Key::Enter | Key::Esc))
        {
            return if prompt.field.input(input) { InputOutcome::Used } else { InputOutcome::Ignored };
        }
        let prompt = self.prompt.take().filter(|prompt| input != Key::Esc.into() && !prompt.field.text().is_empty());
        if let Some(Prompt { question, field }) = prompt {
            self.act_on(question, field.text()).await;
        }
        InputOutcome::Used
    }

    async fn act_on(&mut self, question: Question, text: String) {
        match (question, self.store.clone()) {
            (Question::Generation, _) => match parse_generations(&text) {
                Ok(goal) => self.simulation.pause_for(Request::GoTo(goal)),
                Err(problem) => self.tell(Err(problem)),
            },
            (Question::Rule, _) => _ = self.edit(move |editor| editor.set_rule(text.parse::<Rule>()?)).await,
            (Question::Open | Question::Apgcode, store) => {
                self.tell(Ok("opening…".into()));
                self.simulation.pause_for(Request::Open(store, text));
                (self.mode, self.fitted_to) = (Mode::Watch, Some(self.camera.area));
            }
            (Question::Save { copy, taken }, Some(store)) if taken.as_ref() != Some(&text) && store.has(&text) => {
                self.prompt = Some(Prompt::new(Question::Save { copy, taken: Some(text.clone()) }, &text));
            }
            (Question::Save { copy, .. }, Some(store)) => {
                self.tell(Ok("saving…".into()));
                self.simulation.request(Request::Save(store, text, copy));
            }
            (Question::Save { .. }, None) => {}
        }
    }
}
