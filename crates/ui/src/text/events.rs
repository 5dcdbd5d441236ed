//! Printing what happens. The current table is narrated; another is mentioned when it needs the person or ends.

use std::sync::Arc;
use std::time::Duration;

use client::{Alert, Event, ModelChange};
use protocol::{Chat, ChatLine, Offer, Player, Request, State, Status};
use tokio::time::Instant;

use super::interruption::Interruption;
use super::session::{CommandResult, TextSession};
use crate::games::{GameSnapshot, find};
use crate::narration;
use crate::words::{self, SealCheck, SeatNames, count, duration, list};

/// Line mode shows no running clock, so it warns when this much of a turn is left.
const CLOCK_WARNING: Duration = Duration::from_secs(15);
/// Events taken in one go, so that a flood of them can neither fill the output nor keep a typed line waiting.
const MAX_EVENTS_PER_DRAIN: usize = protocol::limits::UNREAD;

impl TextSession<'_> {
    pub async fn drain_events(&mut self) {
        for _ in 0..MAX_EVENTS_PER_DRAIN {
            let Some(event) = self.link.try_event() else { break };
            self.handle_event(Some(event)).await;
        }
        if let Some(state) = self.current_state().filter(|_| !self.table_printed) {
            self.print_table(&state).await;
        }
    }

    /// None is the end of the link.
    pub async fn handle_event(&mut self, event: Option<Event>) {
        let Some(event) = event else {
            self.done = true;
            return self.output.line("The server has closed the connection.");
        };
        match self.model.apply(event) {
            Some(ModelChange::Table { before, now }) => self.handle_state(before, now).await,
            Some(ModelChange::Unseated(table)) => {
                self.output.line(format!("You are no longer at table {table}."));
                self.forget(table);
            }
            Some(ModelChange::Chat(chat)) => self.print_chat(&chat),
            Some(ModelChange::Season(season)) => self.season_changed(season).await,
            Some(ModelChange::Notice(text)) => self.output.line(format!("Notice: {text}")),
            Some(ModelChange::Disconnected(why)) => {
                self.reminder = None;
                self.output.prose(format!("The connection is lost ({why}). Your seat is kept. Trying again..."));
            }
            Some(ModelChange::Reconnected) => self.output.line("Connected again."),
            Some(ModelChange::Missed(_)) | None => {}
        }
    }

    fn print_chat(&mut self, chat: &Chat) {
        let is_here = self.current_state().is_some_and(|state| state.series() == chat.series());
        let place = if is_here || self.is_current(chat.table) { String::new() } else { format!(" at {}", chat.table) };
        self.print_chat_line(&ChatLine::from(chat), &place);
    }

    async fn handle_state(&mut self, before: Option<Arc<State>>, state: Arc<State>) {
        if before.is_none() && !self.is_current(state.table) {
            if !state.is_mine() {
                // A late state of a table that the person has left.
                return self.forget(state.table);
            }
            self.switch_if_free(&state);
        }
        if state.status == Status::Over && state.view.is_some() {
            self.last_finished = Some(state.table);
        }
        match before {
            _ if !self.is_current(state.table) => self.print_other_table(before.as_deref(), &state),
            Some(before) if self.table_printed => self.narrate(&before, &state).await,
            // Whoever comes to an earlier deal of a match is led to the current one.
            None if state.next_deal().is_some() => {}
            _ => self.print_table(&state).await,
        }
        self.follow_match(&state).await;
    }

    /// Turns to a table that is new to the client. A challenge is only announced, since anyone can send one.
    fn switch_if_free(&mut self, state: &State) {
        if !self.is_free_to_switch() || (state.awaits_me() && state.offer == Some(Offer::Challenge)) {
            return;
        }
        if self.current_state().is_some_and(|finished| !finished.leads_to(state)) {
            self.interrupt(Interruption::OtherTable);
        }
        self.make_current(state.table);
    }

    /// Players are sent a match's next deal. A watcher has to ask for it, and so has a player who resigned.
    async fn follow_match(&mut self, state: &State) {
        let Some(next) = state.next_deal().filter(|_| self.is_current(state.table)) else { return };
        if self.model.state(next).is_some() || self.call(Request::Watch { table: next.into() }).await.is_ok() {
            self.make_current(next);
        }
    }

    fn print_other_table(&mut self, before: Option<&State>, state: &State) {
        let (table, what) = (state.table, self.heading(state));
        if let Some(outcome) = narration::outcome(state) {
            self.output.prose(format!("{what}: {outcome}"));
            if self.seal_check(table) == Some(SealCheck::Broken) {
                self.output.line(SealCheck::Broken.sentence());
            }
            return self.forget(table);
        }
        let news = match Alert::between(before, state) {
            Some(Alert::Offered) if state.season.is_none() => return self.print_offer(state),
            Some(Alert::Offered) => {
                format!("A place is kept for you. Type ready to take it, or table {table} to look.")
            }
            Some(_) if state.needs_me() => format!("It is your turn there. Type table {table} to go back."),
            Some(_) => format!("The game has begun. Type table {table} to go there."),
            None if before.is_none() => return self.output.prose(format!("{what}, is yours too: type table {table}.")),
            None => return,
        };
        self.output.prose(format!("{what}:"));
        self.output.line(news);
    }

    /// `Table K3X9Q7MD, Crazy Eights with you and bob`.
    pub fn heading(&self, state: &State) -> String {
        let (names, title) = (SeatNames::of(state), self.title(&state.game));
        let players = match list(names.seats().map(|seat| names.who(seat)), "and") {
            players if players.is_empty() || players == "you" => String::new(),
            players => format!(" with {players}"),
        };
        match &state.season {
            _ if self.one_game => format!("{title}{players}"),
            Some(tag) => format!("Table {}, round {} of {}, {title}{players}", state.table, tag.round, tag.name),
            None => format!("Table {}, {title}{players}", state.table),
        }
    }

    pub async fn look(&mut self) -> CommandResult {
        let state = self.require_table()?;
        self.print_table(&state).await;
        Ok(())
    }

    /// Everything about a table, for someone who has just turned to it.
    async fn print_table(&mut self, state: &State) {
        (self.table_printed, self.reminder) = (true, None);
        self.output.gap();
        let rated = words::rated(state).map(|rated| format!(" ({rated})")).unwrap_or_default();
        self.output.prose(format!("{}{rated}.", self.heading(state)));
        if let Some(rules) = self.find_game(&state.game).and_then(|game| words::rules_in_short(&state.options, game)) {
            self.output.prose(format!(
                "House rules: {}. Type rules to have them explained.",
                rules.trim_end_matches(" rules")
            ));
        }
        self.catch_up(state).await;
        if state.status == Status::Waiting {
            return self.print_waiting(state);
        }
        if state.status == Status::Playing {
            self.output.lines(words::match_score(state));
        }
        self.untold.clear();
        self.output.lines(narration::last_move(&[], None, state));
        self.print_absences();
        match state.status {
            Status::Over => self.print_result(state),
            _ => self.show_position(state),
        }
    }

    async fn narrate(&mut self, before: &State, state: &State) {
        self.catch_up(state).await;
        match (before.status, state.status) {
            (Status::Waiting, Status::Waiting) => self.print_arrivals(before, state),
            (Status::Waiting, Status::Playing) => {
                self.output.line("The game begins.");
                self.print_table(state).await;
            }
            (Status::Over, _) => {}
            _ if state.seq == before.seq && state.status == Status::Playing => {
                self.output.lines(narration::presence_changes(before, state));
                // After an outage this is the first word of the clock.
                self.reminder = self.reminder.or(self.warning_time(state));
            }
            _ => {
                self.reminder = None;
                if state.seq > before.seq {
                    self.print_move(before, state);
                }
                match state.status {
                    _ if self.repeat_move(state).await => {}
                    Status::Over => self.print_result(state),
                    _ => self.print_turn(before, state),
                }
            }
        }
    }

    fn print_move(&mut self, before: &State, state: &State) {
        if let Some(made) = narration::unfinished_turn(state) {
            return self.untold.push(made.clone());
        }
        let mover = state.last.as_ref().map(|made| made.seat);
        let earlier: Vec<_> = self.untold.extract_if(.., |made| Some(made.seat) == mover).collect();
        self.output.prose(narration::last_move(&earlier, Some(before), state).unwrap_or_default());
    }

    fn print_turn(&mut self, before: &State, state: &State) {
        let same_turn = before.turn == state.turn && before.seq.checked_add(1) == Some(state.seq);
        let goes_on = same_turn && state.last.as_ref().is_some_and(|last| find(&state.game).continues_turn(&last.name));
        let to_a_bot = state.turn.and_then(|seat| state.players.get(seat.index())).is_some_and(Player::is_built_in);
        match (state.legal.is_empty(), goes_on) {
            (false, true) => self.show_choice(state),
            (false, false) => {
                self.output.gap();
                self.show_position(state);
            }
            (true, true) => {}
            (true, false) if state.you.is_none() => self.show_position(state),
            (true, false) if to_a_bot => {}
            (true, false) => self.show_turn(state),
        }
    }

    fn show_position(&mut self, state: &State) {
        self.show_board(state);
        self.show_choice(state);
    }

    fn show_board(&mut self, state: &State) {
        let Some(snapshot) = GameSnapshot::of(state) else { return };
        self.output.lines(find(&state.game).position(&snapshot, self.output.spelling));
    }

    /// Whose turn it is, and for one's own, the moves to choose from.
    fn show_turn(&mut self, state: &State) {
        let Some((snapshot, seat)) = GameSnapshot::of(state).zip(state.turn) else { return };
        let clock = self.time_left(state).map(|left| format!(" ({})", words::time_left(left))).unwrap_or_default();
        self.output.line(match state.legal.is_empty() {
            true => format!("It is {}'s turn.", snapshot.names.name(seat)),
            false => format!("Your turn{clock}: {}.", find(&state.game).prompt(&snapshot)),
        });
    }

    fn show_choice(&mut self, state: &State) {
        let (Some(snapshot), ui) = (GameSnapshot::of(state), find(&state.game)) else { return };
        self.output.lines(ui.own_hand(&snapshot, self.output.spelling));
        if !state.legal.is_empty() {
            if self.replay.take().is_some() {
                self.interrupt(Interruption::ReplayClosed);
            }
            if let Some(lesson) = ui.lesson(&snapshot).filter(|_| !self.lesson_shown) {
                self.lesson_shown = true;
                self.output.prose(lesson);
            }
            self.reminder = self.warning_time(state);
        }
        self.show_turn(state);
    }

    fn time_left(&self, state: &State) -> Option<Duration> {
        self.model.table(state.table)?.clock()
    }

    /// None unless it is the person's turn, and the warning is some way off.
    fn warning_time(&self, state: &State) -> Option<Instant> {
        let spare = self.time_left(state).filter(|_| !state.legal.is_empty())?.checked_sub(CLOCK_WARNING)?;
        Instant::now().checked_add(spare).filter(|_| spare >= CLOCK_WARNING / 3)
    }

    pub fn remind(&mut self) {
        self.reminder = None;
        if self.current_state().is_some_and(|state| !state.legal.is_empty()) {
            self.output.line(format!("You have {} left for this turn.", duration(CLOCK_WARNING.as_secs())));
        }
    }

    fn print_arrivals(&mut self, before: &State, state: &State) {
        self.output.lines(narration::presence_changes(before, state));
        if !before.players.iter().map(|it| it.awaited).eq(state.players.iter().map(|it| it.awaited)) {
            self.print_waiting(state);
        }
    }

    fn print_waiting(&mut self, state: &State) {
        let awaited: Vec<_> = state.players.iter().filter(|player| player.awaited).map(|player| &player.name).collect();
        let free = count(state.seats.saturating_sub(state.players.len()), "more player");
        let advice: String = match state.you {
            _ if state.awaits_me() && state.season.is_some() => "Your fixture is open. Type ready to play it.".into(),
            _ if state.awaits_me() && state.offer == Some(Offer::Challenge) => return self.print_offer(state),
            _ if state.awaits_me() => "You are offered a rematch. Type accept, or decline.".into(),
            Some(_) if state.offer == Some(Offer::Quick) => {
                "Whoever asks next for a quick game joins you. Type leave to stop waiting.".into()
            }
            _ if !awaited.is_empty() => format!("Waiting for {}.", list(awaited, "and")),
            None => format!("Waiting for {free}. Type join {} to sit down.", state.table),
            you if you != state.host() => format!("Waiting for {free}."),
            _ if state.players.len() < 2 => format!("Waiting for {free}. Type bot to seat the computer."),
            _ => format!("Waiting for {free}. Type bot to seat the computer, or start to begin now."),
        };
        self.output.prose(advice);
    }

    fn print_result(&mut self, state: &State) {
        self.show_board(state);
        narration::ending(state).iter().for_each(|sentence| self.output.prose(sentence));
        let seal = self.seal_check(state.table);
        self.output.lines(seal.filter(|_| !self.one_game).map(SealCheck::sentence));
        if state.match_goes_on() {
            return;
        }
        self.done |= self.one_game;
        if self.one_game || state.view.is_none() {
            return;
        }
        self.output.line(match state.you {
            Some(_) if state.season.is_none() => "Type again for a rematch, or replay to go through the game.",
            _ => "Type replay to go through the game.",
        });
        if let Some(table) = self.other_table_needing_me() {
            self.output.line(format!("You are wanted at another table: type table {table}."));
        }
    }
}
