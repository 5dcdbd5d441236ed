//! What a typed line means: the answer to a question, a step of a replay, a command or a move.

use protocol::Request;

use super::session::{CommandError, CommandResult, ListPage, PendingQuestion, TextSession};
use crate::words::count;

macro_rules! commands {
    ($($command:ident: $words:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Command { $($command),* }
        pub const COMMAND_WORDS: &[(Command, &[&str])] = &[$((Command::$command, &$words)),*];
    };
}

// The first word of each is the one that `help` teaches. None may read as a move.
commands! {
    Accept: ["accept"],
    Again: ["again", "rematch"],
    Bot: ["bot", "bots"],
    Cards: ["cards"],
    Challenge: ["challenge"],
    Claim: ["claim"],
    Decline: ["decline"],
    Games: ["games"],
    Help: ["help", "?", "commands"],
    Hint: ["hint"],
    History: ["history", "log"],
    Invite: ["invite"],
    Join: ["join", "sit"],
    Leaderboard: ["leaderboard", "top"],
    Leave: ["leave", "resign"],
    Link: ["link"],
    Look: ["look", "hand", "board", "score", "who"],
    More: ["more"],
    Mute: ["mute"],
    Name: ["name", "rename"],
    New: ["new", "create", "open"],
    Online: ["online", "players"],
    Options: ["options"],
    Play: ["play"],
    Profile: ["profile"],
    Quick: ["quick"],
    Quit: ["quit", "exit", "bye"],
    Ready: ["ready"],
    Record: ["record"],
    Remove: ["remove", "kick"],
    Replay: ["replay"],
    Rules: ["rules"],
    Say: ["say", "chat"],
    Seal: ["seal"],
    Season: ["season"],
    Seasons: ["seasons"],
    StandIn: ["standin", "stand-in", "stand_in"],
    Start: ["start"],
    Table: ["table", "switch"],
    Tables: ["tables", "lobby", "list"],
    Token: ["token"],
    Unmute: ["unmute"],
    Watch: ["watch"],
}

impl Command {
    pub fn read(word: &str) -> Option<Command> {
        let word = word.strip_prefix('/').unwrap_or(word);
        COMMAND_WORDS
            .iter()
            .find(|(_, words)| words.iter().any(|known| known.eq_ignore_ascii_case(word)))
            .map(|&(command, _)| command)
    }

    fn needs_server(self) -> bool {
        use Command::*;
        !matches!(self, Cards | Help | Hint | History | Leave | Look | Play | Quit | Rules)
    }
}

fn first_word(line: &str) -> (&str, &str) {
    line.trim().split_once(char::is_whitespace).map_or((line.trim(), ""), |(word, rest)| (word, rest.trim_start()))
}

pub fn is_command(line: &str) -> bool {
    Command::read(first_word(line).0).is_some()
}

impl TextSession<'_> {
    /// Whether the line makes sense only once it is the person's turn.
    pub fn is_for_my_turn(&self, line: &str) -> bool {
        let (word, rest) = first_word(line);
        match Command::read(word) {
            Some(Command::Hint) => true,
            Some(Command::Play) => self.looks_like_a_move(rest),
            _ => self.replay.is_none() && self.looks_like_a_move(line),
        }
    }

    pub async fn handle_line(&mut self, line: &str) {
        let outcome = self.interpret(line.trim()).await;
        self.report(outcome);
    }

    async fn interpret(&mut self, line: &str) -> CommandResult {
        let (word, rest) = first_word(line);
        self.check_interruption(Command::read(word), line)?;
        if let Some(question) = self.question.take()
            && self.answer(question, line).await?
        {
            return Ok(());
        }
        if self.step_replay(line) {
            return Ok(());
        }
        match Command::read(word) {
            Some(command) => self.command(command, rest).await,
            None if line.is_empty() => Ok(()),
            None if self.looks_like_a_move(line) => self.make_move(line).await,
            None if self.is_known_code(line) => self.join(Some(line)).await,
            None => Err(self.not_understood(word)),
        }
    }

    /// False if the line is about something else.
    async fn answer(&mut self, question: PendingQuestion, line: &str) -> Result<bool, CommandError> {
        let said = |words: [&str; 2]| words.iter().any(|word| line.eq_ignore_ascii_case(word));
        match question {
            PendingQuestion::Move(begun) => return self.finish_move(begun, line).await,
            PendingQuestion::Resign(table) if said(["yes", "y"]) => self.resign(table).await?,
            PendingQuestion::Link(code) if said(["yes", "y"]) => self.redeem(code).await?,
            PendingQuestion::Confirm(request) if said(["yes", "y"]) => {
                self.call(request).await?;
                self.output.line("Done.");
            }
            PendingQuestion::Quit if said(["yes", "y"]) || Command::read(line) == Some(Command::Quit) => {
                self.say_goodbye()
            }
            _ if said(["no", "n"]) => self.output.line("All right, nothing has changed."),
            _ => return Ok(false),
        }
        Ok(true)
    }

    async fn command(&mut self, command: Command, rest: &str) -> CommandResult {
        if self.one_game && command.needs_server() {
            return Err("this is one game with no server behind it: for that, run parlor by itself".into());
        }
        if self.model.games.is_empty() && command != Command::Quit {
            self.fetch_games().await?;
        }
        let words: Vec<_> = rest.split_whitespace().collect();
        // A code may have spaces in it.
        let (first, table) = (words.first().copied(), Some(rest).filter(|rest| !rest.is_empty()));
        match command {
            Command::Accept => self.accept(first).await,
            Command::Again => self.again().await,
            Command::Bot => self.add_bot(first).await,
            Command::Cards => self.spell_cards(first).await,
            Command::Challenge => self.challenge(&words).await,
            Command::Claim => self.go_on_without(first, |table, seat| Request::Claim { table, seat }).await,
            Command::Decline => self.decline(first).await,
            Command::Games => self.list_games(),
            Command::Help => self.help(first),
            Command::Hint => self.hint().await,
            Command::History => self.print_history().await,
            Command::Invite => self.invite().await,
            Command::Join => self.join(table).await,
            Command::Leaderboard => {
                self.show_page(ListPage::Leaderboard { game: self.resolve_game(first)?.game, offset: 0 }).await
            }
            Command::Leave => self.leave().await,
            Command::Link => self.link_device(rest).await,
            Command::Look => self.look().await,
            Command::More => self.show_page(self.next_page.clone().ok_or("there is no more to show")?).await,
            Command::Mute => self.mute(first, true).await,
            Command::Name => self.rename(rest).await,
            Command::New => self.new_table(&words, false).await,
            Command::Online => self.show_page(ListPage::Online { offset: 0 }).await,
            Command::Options => self.list_options(first),
            Command::Play if self.looks_like_a_move(rest) => self.make_move(rest).await,
            Command::Play if self.one_game => Err("that is no move: type look to see yours".into()),
            Command::Play => self.new_table(&words, true).await,
            Command::Profile => self.show_page(ListPage::Profile { name: first.map(Into::into), before: None }).await,
            Command::Quick => self.quick(rest).await,
            Command::Quit => self.quit(),
            Command::Ready => self.ready().await,
            Command::Record => self.print_record(table).await,
            Command::Remove => self.remove(first).await,
            Command::Replay => self.open_replay(table).await,
            Command::Rules => self.rules(first),
            Command::Say => self.say(rest).await,
            Command::Seal => self.show_seal(),
            Command::Season => self.season_command(&words).await,
            Command::Seasons => self.list_seasons().await,
            Command::StandIn => self.go_on_without(first, |table, seat| Request::StandIn { table, seat }).await,
            Command::Start => self.start().await,
            Command::Table => self.switch(table).await,
            Command::Tables => self.show_page(ListPage::Tables { offset: 0 }).await,
            Command::Token => {
                self.show_token();
                Ok(())
            }
            Command::Unmute => self.mute(first, false).await,
            Command::Watch => self.watch(table).await,
        }
    }

    /// A bare code joins its table. An eight-letter word is more likely a slip, unless a list has shown it.
    fn is_known_code(&self, line: &str) -> bool {
        line.parse().is_ok_and(|code| self.listed.contains(&code) || line.contains(|c: char| c.is_ascii_digit()))
    }

    fn not_understood(&self, word: &str) -> CommandError {
        let word: String = word.to_lowercase().chars().take(24).collect();
        let known = COMMAND_WORDS.iter().flat_map(|(_, words)| *words);
        let near = known.filter(|known| word.len() > 2 && strsim::damerau_levenshtein(known, &word) == 1).min();
        let advice = match (near, self.current_state()) {
            _ if self.is_game(&word) && !self.one_game => format!("type play {word}, or new {word}"),
            (Some(near), _) => format!("did you mean {near}? If not, type help"),
            (None, Some(state)) if !state.legal.is_empty() => "type look to see your moves, or help".into(),
            (None, Some(_)) if !self.one_game => "to chat, start with say; for the commands, type help".into(),
            _ => "type help".into(),
        };
        format!("\"{word}\" is no command or move: {advice}").into()
    }

    fn quit(&mut self) -> CommandResult {
        match self.local_server.map_or(0, |server| server.guests()) {
            0 => self.say_goodbye(),
            guests => {
                self.question = Some(PendingQuestion::Quit);
                self.output.prose(format!(
                    "The server stops with you, and cuts off {}. Games go on when you start it again. Quit? Type yes or no.",
                    count(guests, "other player")
                ));
            }
        }
        Ok(())
    }

    fn say_goodbye(&mut self) {
        if !self.one_game && self.model.states().any(|state| state.is_mine()) {
            self.output.line("Your seat is kept, but the clock runs for as long as others are at the table.");
        }
        self.output.line("Goodbye.");
        self.done = true;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_command_reads_as_a_move() {
        for word in COMMAND_WORDS.iter().flat_map(|(_, words)| *words) {
            assert!(crate::games::ALL.iter().all(|ui| ui.read_move(word, &[]).is_none()), "{word}");
        }
    }
}
