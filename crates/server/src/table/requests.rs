//! What a table can be asked, and how it answers.

use std::sync::Arc;

use protocol::{Answer, Chat, Code, ErrorCode, Record, Refusal, Reply, SmolStr, Status};
use store::{PlayerId, Written};
use tokio::sync::oneshot;

use super::event::Event;
use super::{Action, Occupant, Report, Table, Tidings, Viewer};
use crate::outbox::Outbox;

pub(crate) enum Ask {
    Act(PlayerId, Action),
    /// Whoever sits there already is only shown the table.
    Join(Viewer, Occupant),
    /// Opens the table, or has it look at who is connected.
    Wake,
    /// Shows a table that has just been opened to everyone at it.
    Announce,
    /// Shows the table to a connection of one of its players.
    Show(Viewer),
    Watch(Viewer),
    Unwatch(Arc<Outbox>),
    Say(Viewer, String),
    /// Answered with the next table. A new one is opened if there is none, or only the one to be replaced.
    Rematch {
        player: PlayerId,
        replacing: Option<Code>,
    },
    /// The move comes by its own way, so that the table need not wait for it.
    Hint(PlayerId, oneshot::Sender<oneshot::Receiver<SmolStr>>),
    Record,
    Report(oneshot::Sender<Option<Report>>),
    /// Ends the table with no winners.
    Close {
        running_too: bool,
    },
    /// From another server.
    Hear(Box<Tidings>),
}

pub(super) const DONE: Answer = Ok(Reply::Done {});

impl Table {
    pub(super) async fn handle(&mut self, ask: Ask) -> Answer {
        if self.peers.is_some() { Box::pin(self.handle_among_peers(ask)).await } else { self.handle_alone(ask).await }
    }

    /// Answers from what this server knows of the table.
    pub(super) async fn handle_alone(&mut self, ask: Ask) -> Answer {
        self.ensure_read().await?;
        match ask {
            Ask::Act(player, action) => self.act(player, action).await,
            Ask::Rematch { player, replacing } => Box::pin(self.rematch(player, replacing)).await,
            Ask::Join(viewer, occupant) => Box::pin(self.join(viewer, occupant)).await,
            Ask::Wake => self.greet(None, false),
            Ask::Announce => self.greet(None, true),
            Ask::Show(viewer) => self.greet(Some(&viewer), false),
            Ask::Watch(viewer) => {
                self.audience.watch(viewer.clone());
                self.greet(Some(&viewer), false)
            }
            Ask::Unwatch(outbox) => {
                self.audience.unwatch(&outbox);
                DONE
            }
            Ask::Say(viewer, text) => self.say(&viewer, text),
            Ask::Hint(player, reply) => self.hint(player, reply),
            Ask::Report(reply) => {
                _ = reply.send(self.sheet().report());
                DONE
            }
            Ask::Close { running_too } => Box::pin(self.close(running_too)).await,
            Ask::Hear(tidings) => Box::pin(self.hear(*tidings)).await,
            Ask::Record => self.record().map(|record| Reply::Record { record: Box::new(record) }),
        }
    }

    async fn act(&mut self, player: PlayerId, action: Action) -> Answer {
        while let Some(event) = self.sheet().judge(player, &action, self.world.now())? {
            let releases = if matches!(event, Event::Started(_)) { self.sheet().releases() } else { Vec::new() };
            let add =
                |draft: &mut super::draft::Draft| releases.into_iter().chain([event]).try_for_each(|it| draft.add(it));
            if self.change(add).await? == Written::Stored {
                break;
            }
        }
        DONE
    }

    async fn join(&mut self, viewer: Viewer, occupant: Occupant) -> Answer {
        let shown = self.shown;
        self.act(viewer.presence.player, Action::Join(occupant)).await?;
        if self.shown == shown { self.greet(Some(&viewer), false) } else { DONE }
    }

    async fn close(&mut self, running_too: bool) -> Answer {
        while self.sheet().status() == Status::Waiting || (running_too && self.sheet().status() == Status::Playing) {
            let now = self.world.now();
            _ = self.change(|draft| draft.add(Event::Ended(now))).await?;
        }
        DONE
    }

    /// Looks at who is connected, and sees to it that `newcomer`, or `everyone`, gets a state.
    pub(super) fn greet(&mut self, newcomer: Option<&Viewer>, everyone: bool) -> Answer {
        let sheet = self.sheet.take().expect("the journal is read before anything is judged");
        if !self.show(&sheet, false) {
            match newcomer {
                Some(viewer) => self.audience.show(&sheet, &self.clock, viewer),
                None if everyone => self.audience.show_everyone(&sheet, &self.clock),
                None => {}
            }
        }
        self.sheet = Some(sheet);
        DONE
    }

    fn say(&mut self, viewer: &Viewer, text: String) -> Answer {
        let (sheet, sender) = (self.sheet(), viewer.presence.player);
        if sheet.seat_of(sender).is_none() && !self.audience.is_watching(&viewer.outbox) {
            return Err(ErrorCode::NotSeated.because("join or watch a table to talk at it"));
        }
        let chat = Arc::new(Chat { table: self.code, from: viewer.presence.name(), text });
        self.pass_on_chat(sender, &chat);
        self.show_chat(sender, &chat);
        DONE
    }

    pub(super) fn show_chat(&mut self, sender: PlayerId, chat: &Arc<Chat>) {
        self.audience.say(self.sheet(), sender, chat);
        self.changed = tokio::time::Instant::now();
    }

    async fn rematch(&mut self, player: PlayerId, replacing: Option<Code>) -> Answer {
        loop {
            let sheet = self.sheet();
            if sheet.seat_of(player).is_none() {
                return Err(ErrorCode::NotSeated.because("only those who played can ask for a rematch"));
            }
            if sheet.status() != Status::Over {
                return Err(ErrorCode::InProgress.because("the game is not over"));
            }
            if sheet.started.is_none() {
                return Err(ErrorCode::NotAllowed.because("no game was played at that table: open a new one"));
            }
            if let Some(table) = sheet.next.filter(|&next| Some(next) != replacing) {
                return Ok(Reply::Table { table });
            }
            if replacing.is_some() && sheet.score.as_ref().is_some_and(|score| score.winners.is_empty()) {
                return Err(ErrorCode::NotAllowed.because("the match went on from this deal"));
            }
            let (opening, world) = (sheet.rematch(self.world.now(), player), self.world.clone());
            _ = self.change(|draft| draft.follow_with(&world, opening)).await?;
        }
    }

    fn hint(&mut self, player: PlayerId, reply: oneshot::Sender<oneshot::Receiver<SmolStr>>) -> Answer {
        let mut rng = self.rng.fork();
        let sheet = self.sheet();
        let seat =
            sheet.seat_of(player).ok_or_else(|| ErrorCode::NotSeated.because("you have no seat at this table"))?;
        sheet.check_turn(seat)?;
        let strongest = sheet.kind.bots().last().filter(|_| sheet.is_alone_against_bots());
        let decision = strongest.and_then(|bot| sheet.play.as_ref()?.consult(bot, &mut rng));
        let decision =
            decision.ok_or_else(|| ErrorCode::NotAllowed.because("hints are for a game alone against bots"))?;
        _ = reply.send(self.world.thinkers.think(decision));
        DONE
    }

    fn record(&self) -> Result<Record, Refusal> {
        self.sheet().record().ok_or_else(|| ErrorCode::InProgress.because("there is no record until the game is over"))
    }
}
