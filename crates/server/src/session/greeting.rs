//! How a connection becomes a player: with a new name, a token, an SSH key or a link code.

use std::sync::Arc;

use futures_util::future::join_all;
use protocol::{ErrorCode, Hello, PROTOCOL, Refusal, SmolStr, Welcome, limits, random_letters};
use store::{Account, Credential, JournalKind, PlayerId};
use tokio::task::AbortHandle;

use super::Session;
use crate::addresses::New;
use crate::cluster::CatchingUp;
use crate::names::{self, Name};
use crate::table::{self, Ask, Occupant, Viewer};
use crate::world::{World, unavailable};
use crate::{players, season};

/// Tokens and keys of one player.
const MOST_CREDENTIALS: usize = 64;

/// A connection's claim to be a player. For as long as it lasts, the player counts as connected.
pub(super) struct Identity {
    pub bot: bool,
    pub viewer: Viewer,
    pub proof: Proof,
    world: Arc<World>,
}

#[derive(Clone)]
pub(super) struct Proof {
    credential: Credential,
    /// Empty for an SSH key.
    pub token: SmolStr,
}

impl Proof {
    fn token(token: SmolStr) -> Proof {
        Proof { credential: Credential::token(&token), token }
    }

    fn key(credential: Credential) -> Proof {
        Proof { credential, token: SmolStr::default() }
    }
}

/// Sixteen letters and digits: 79 bits, and short enough to type.
pub(crate) fn new_token() -> SmolStr {
    random_letters::<16>().iter().map(|letter| char::from(letter.to_ascii_lowercase())).collect()
}

impl Identity {
    pub fn player(&self) -> PlayerId {
        self.viewer.presence.player
    }

    pub fn name(&self) -> SmolStr {
        self.viewer.presence.name()
    }

    pub fn occupant(&self) -> Occupant {
        Occupant { player: Some(self.player()), bot: self.bot, ..Occupant::built_in(self.name()) }
    }

    pub fn welcome(&self) -> Welcome {
        Welcome { name: self.name(), token: self.proof.token.clone(), new: false, ended: Vec::new(), muted: Vec::new() }
    }
}

impl Drop for Identity {
    fn drop(&mut self) {
        let Viewer { presence, outbox } = &self.viewer;
        if presence.detach(outbox) == 0 {
            for stake in presence.stakes() {
                self.world.tables.nudge(stake.table, Ask::Wake.into());
            }
        }
    }
}

impl Session {
    pub(super) async fn hello(&self, hello: Hello) -> Result<Welcome, Refusal> {
        if hello.protocol != PROTOCOL {
            return Err(ErrorCode::BadRequest.because(format!("this server speaks protocol {PROTOCOL}")));
        }
        self.check_ungreeted()?;
        match (hello.token.filter(|token| !token.is_empty()), hello.name) {
            (Some(token), name) => {
                let proof = Proof::token(token);
                let account = self.guess(self.recognise(&proof.credential, name.as_deref())).await?;
                self.come_back(account, proof).await
            }
            (None, Some(name)) => self.register(&name, hello.bot, hello.invitation, Proof::token(new_token())).await,
            (None, None) => Err(ErrorCode::BadRequest.because("`hello` needs a `name` or a `token`")),
        }
    }

    /// Greets with an SSH key whose signature has been verified. A known key is its player, whatever the name; a new
    /// one becomes a player called `name`.
    pub async fn hello_with_key(
        &self,
        public_key: &[u8],
        name: &str,
        invitation: Option<&str>,
    ) -> Result<Welcome, Refusal> {
        self.check_ungreeted()?;
        let proof = Proof::key(Credential::ssh_key(public_key));
        self.standing.lock().key = Some(proof.credential.clone());
        let greet = async {
            match self.world.store.account_with(&proof.credential).await.map_err(unavailable)? {
                Some(account) => self.come_back(account, proof).await,
                None => self.register(name, false, invitation.map(SmolStr::new), proof).await,
            }
        };
        self.patiently(greet).await
    }

    fn check_ungreeted(&self) -> Result<(), Refusal> {
        self.check_running()?;
        match self.me() {
            Ok(me) => Err(ErrorCode::NotAllowed.because(format!("this connection is {} already", me.name()))),
            Err(_) => Ok(()),
        }
    }

    async fn recognise(&self, token: &Credential, name: Option<&str>) -> Result<Account, Refusal> {
        let store = &self.world.store;
        let wrong = || ErrorCode::BadToken.because("that token is unknown, or belongs to another name");
        let account = store.account_with(token).await.map_err(unavailable)?.ok_or_else(wrong)?;
        // A name that is nobody's may be the player's own former one.
        match name.map(names::key).filter(|key| *key != names::key(&account.name)) {
            Some(key) if store.account_named(&key).await.map_err(unavailable)?.is_some() => Err(wrong()),
            _ => Ok(account),
        }
    }

    async fn register(
        &self,
        name: &str,
        bot: bool,
        invitation: Option<SmolStr>,
        proof: Proof,
    ) -> Result<Welcome, Refusal> {
        let name = Name::new(name)?;
        self.check_free(&name, None).await?;
        self.check_invitation(invitation).await?;
        self.may_make(New::Name)?;
        let account = Account::new(name.shown.clone(), bot, self.world.now());
        if !self.world.store.register(&account, &name.key, &proof.credential).await.map_err(unavailable)? {
            return Err(self.name_taken(&name).await);
        }
        tracing::debug!(name = %account.name, "a new player");
        let me = self.attach(account, proof)?;
        Ok(Welcome { new: true, ..self.settle_in(me) })
    }

    async fn check_invitation(&self, given: Option<SmolStr>) -> Result<(), Refusal> {
        let Some(wanted) = self.admission.as_ref().and(self.world.config.invitation.as_ref()) else { return Ok(()) };
        let given = given
            .ok_or_else(|| ErrorCode::BadInvitation.because("this server takes new players by invitation only"))?;
        // Comparing hashes gives nothing away by its timing.
        let right = Credential::token(given.trim()) == Credential::token(wanted.trim());
        self.guess(async {
            right.then_some(()).ok_or_else(|| ErrorCode::BadInvitation.because("that invitation is wrong"))
        })
        .await
    }

    pub(super) async fn check_free(&self, name: &Name, unless: Option<PlayerId>) -> Result<(), Refusal> {
        match self.world.store.account_named(&name.key).await.map_err(unavailable)? {
            Some(holder) if Some(holder.id) != unless => Err(self.name_taken(name).await),
            _ => Ok(()),
        }
    }

    pub(super) async fn name_taken(&self, name: &Name) -> Refusal {
        let mut suggestion = None;
        let numbers = (2..6).chain(std::iter::repeat_with(|| games::Rng::new().u32(10..10_000)).take(3));
        for other in numbers.filter_map(|number| name.numbered(number)) {
            if self.world.store.account_named(&other.key).await == Ok(None) {
                suggestion = Some(other.shown);
                break;
            }
        }
        let advice = suggestion.as_ref().map_or_else(String::new, |free| format!("; otherwise {free} is free"));
        let message = format!("the name {} is taken: if it is yours, come back with your token{advice}", name.shown);
        Refusal { suggestion, ..ErrorCode::NameTaken.because(message) }
    }

    pub(super) async fn redeem(&self, code: &str) -> Result<Welcome, Refusal> {
        self.check_running()?;
        let (store, before) = (&self.world.store, self.me().ok());
        if let Some(me) = &before
            && store.has_games(me.player()).await.map_err(unavailable)?
        {
            return Err(ErrorCode::NotAllowed
                .because("you have games here, which linking would lose: link the other way round"));
        }
        let account = self.guess(self.take_link(code)).await?;
        if store.count_credentials(account.id).await.map_err(unavailable)? >= MOST_CREDENTIALS {
            return Err(ErrorCode::Limit.because(format!("a player can have {MOST_CREDENTIALS} tokens and keys")));
        }
        let key = self.standing.lock().key.clone().map(Proof::key);
        let proof = before.as_ref().map(|me| me.proof.clone()).or(key).unwrap_or_else(|| Proof::token(new_token()));
        store.grant(account.id, &proof.credential).await.map_err(unavailable)?;

        let former = before.map(|me| me.viewer.presence.clone()).filter(|former| former.player != account.id);
        self.stop_watching();
        self.standing.lock().identity = None;
        if let Some(former) = former {
            players::dismiss(&self.world, former.player, "This player has been linked to another. Connect again.");
            // If this fails, the name is freed with the other unused ones.
            _ = store.delete_players(&[former.player]).await;
        }
        self.come_back(account, proof).await
    }

    async fn take_link(&self, code: &str) -> Result<Account, Refusal> {
        let store = &self.world.store;
        let code = Credential::link_code(&code.replace([' ', '-'], ""));
        let wrong = || ErrorCode::NotFound.because("that link code is unknown, used or expired: ask for a new one");
        let player = store.take_link(&code, self.world.now()).await.map_err(unavailable)?.ok_or_else(wrong)?;
        store.account(player).await.map_err(unavailable)?.ok_or_else(wrong)
    }

    /// The connection is attached before the tables are looked up, so that none that opens meanwhile is missed.
    async fn come_back(&self, account: Account, proof: Proof) -> Result<Welcome, Refusal> {
        let catching_up = CatchingUp::begin(&self.world, &self.outbox);
        let (world, me) = (&self.world, self.attach(account, proof)?);
        let muted = self.load_muted(&me).await?;
        let memberships = world.store.memberships(me.player()).await.map_err(unavailable)?;
        let tables = memberships.iter().filter(|membership| membership.kind == JournalKind::Table);
        let mut tables: Vec<_> = tables.map(|membership| membership.code).collect();
        // A table that has ended on another server may not know it yet.
        let lagging = me.viewer.presence.stakes().into_iter().map(|stake| stake.table);
        tables.extend(lagging.filter(|table| !tables.contains(table)).collect::<Vec<_>>());
        // A table that is damaged must not keep its player from the others.
        let shown =
            join_all(tables.into_iter().map(|code| table::ask(world, code, Ask::Show(me.viewer.clone())))).await;
        if catching_up.is_some() {
            shown.into_iter().try_for_each(|answer| answer.map(drop))?;
        }
        for season in memberships.iter().filter(|membership| membership.kind == JournalKind::Season) {
            _ = season::ask(world, season.code, season::Ask::Arrived).await;
        }
        let ended = world.store.take_unseen(me.player()).await.map_err(unavailable)?;
        catching_up.into_iter().for_each(CatchingUp::complete);
        Ok(Welcome { ended, muted, ..self.settle_in(me) })
    }

    fn attach(&self, account: Account, proof: Proof) -> Result<Identity, Refusal> {
        if account.banned {
            return Err(ErrorCode::Banned.because("this server's operator has banned you"));
        }
        let viewer = Viewer { presence: self.world.people.of(account.id), outbox: self.outbox.clone() };
        viewer.presence.set_name(account.name);
        let connections = viewer.presence.attach(self.outbox.clone());
        let identity = Identity { bot: account.bot, viewer, proof, world: self.world.clone() };
        if connections > limits::CONNECTIONS {
            return Err(ErrorCode::Limit.because(format!("a player can have {} connections", limits::CONNECTIONS)));
        }
        Ok(identity)
    }

    fn settle_in(&self, me: Identity) -> Welcome {
        let welcome = me.welcome();
        let mut standing = self.standing.lock();
        standing.identity = Some(Arc::new(me));
        standing.greeting_deadline.take().inspect(AbortHandle::abort);
        welcome
    }
}
