//! How a connection becomes a player: with a new name, a token, an SSH key or a link code.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use protocol::{ErrorCode, Hello, PROTOCOL, Push, Refusal, SmolStr, Welcome, limits};
use store::{Account, Credential, DeviceLink, JournalKind, PlayerId};
use tokio::task::AbortHandle;
use tokio::time::timeout;

use super::connection::Connection;
use super::identity::{Identity, Login};
use crate::addresses::Resource;
use crate::names::{self, Name};
use crate::outbox::Outbox;
use crate::players::{self, new_token};
use crate::presence::Viewer;
use crate::refusals::{STOPPING, unavailable};
use crate::runtime::Message;
use crate::season::SeasonMessage;

/// Tokens and keys of one player.
const MAX_CREDENTIALS: usize = 64;
/// No greeting waits longer than this for its player's rate.
const MAX_GREETING_DELAY: Duration = Duration::from_secs(2);

/// A greeting is cancelled when its time is up. So nothing is awaited after its write has been confirmed.
impl Connection {
    pub(super) async fn hello(&self, hello: Hello) -> Result<Welcome, Refusal> {
        if hello.protocol != PROTOCOL {
            return Err(ErrorCode::BadRequest.because(format!("this server speaks protocol {PROTOCOL}")));
        }
        self.check_ungreeted()?;
        match (hello.token.filter(|token| !token.is_empty()), hello.name) {
            (Some(token), name) => {
                let login = Login::token(token);
                self.admission.may_guess()?;
                let account = self.note_guess(self.recognise(&login.credential, name.as_deref()).await)?;
                self.come_back(account, login).await
            }
            (None, Some(name)) => self.register(&name, hello.bot, hello.invitation, Login::token(new_token())).await,
            (None, None) => Err(ErrorCode::BadRequest.because("`hello` needs a `name` or a `token`")),
        }
    }

    pub(super) async fn hello_with_key(
        &self,
        key: &[u8],
        name: &str,
        invitation: Option<&str>,
    ) -> Result<Welcome, Refusal> {
        self.check_ungreeted()?;
        let login = Login::key(Credential::ssh_key(key));
        self.state.lock().key = Some(login.credential.clone());
        match self.services.store.account_with(&login.credential).await.map_err(unavailable)? {
            Some(account) => self.come_back(account, login).await,
            None => self.register(name, false, invitation.map(SmolStr::new), login).await,
        }
    }

    fn check_running(&self) -> Result<(), Refusal> {
        if self.services.is_stopping() { Err(ErrorCode::Unavailable.because(STOPPING)) } else { Ok(()) }
    }

    fn check_ungreeted(&self) -> Result<(), Refusal> {
        self.check_running()?;
        match self.me() {
            Ok(me) => Err(ErrorCode::NotAllowed.because(format!("this connection is {} already", me.name()))),
            Err(_) => Ok(()),
        }
    }

    async fn recognise(&self, token: &Credential, name: Option<&str>) -> Result<Account, Refusal> {
        let store = &self.services.store;
        let wrong = || ErrorCode::BadToken.because("that token is unknown, or belongs to another name");
        let account = store.account_with(token).await.map_err(unavailable)?.ok_or_else(wrong)?;
        // A name that is nobody's may be the player's own former one.
        match name.map(names::key).filter(|key| *key != names::key(&account.name)) {
            Some(key) if self.is_taken(&key, None).await? => Err(wrong()),
            _ => Ok(account),
        }
    }

    async fn register(
        &self,
        name: &str,
        bot: bool,
        invitation: Option<SmolStr>,
        login: Login,
    ) -> Result<Welcome, Refusal> {
        let name = Name::new(name)?;
        self.check_free(&name, None).await?;
        self.check_invitation(invitation)?;
        self.may_make(Resource::Name)?;
        let account = Account::new(name.shown.clone(), bot, self.services.now());
        let registered = self.services.store.register(&account, &name.key, &login.credential).await;
        let Some(provisional) = registered.map_err(unavailable)? else { return Err(self.name_taken(&name).await) };
        tracing::debug!(name = %account.name, "a new player");
        let me = self.attach(account, login)?;
        provisional.confirm();
        Ok(Welcome { new: true, ..self.sign_in(me) })
    }

    fn check_invitation(&self, given: Option<SmolStr>) -> Result<(), Refusal> {
        let Some(wanted) = self.services.config.invitation.as_ref().filter(|_| !self.is_local) else { return Ok(()) };
        let given = given
            .ok_or_else(|| ErrorCode::BadInvitation.because("this server takes new players by invitation only"))?;
        // Comparing hashes gives nothing away by its timing.
        let right = Credential::token(given.trim()) == Credential::token(wanted.trim());
        self.admission.may_guess()?;
        self.note_guess(right.then_some(()).ok_or_else(|| ErrorCode::BadInvitation.because("that invitation is wrong")))
    }

    pub(super) async fn check_free(&self, name: &Name, unless: Option<PlayerId>) -> Result<(), Refusal> {
        if self.is_taken(&name.key, unless).await? { Err(self.name_taken(name).await) } else { Ok(()) }
    }

    /// A name's holder may be about to be deleted, as this same person's earlier attempt or former player.
    async fn is_taken(&self, key: &str, unless: Option<PlayerId>) -> Result<bool, Refusal> {
        let store = &self.services.store;
        let is_other = |holder: Option<Account>| holder.is_some_and(|holder| Some(holder.id) != unless);
        if !is_other(store.account_named(key).await.map_err(unavailable)?) {
            return Ok(false);
        }
        Ok(store.flush().await.is_err() || is_other(store.account_named(key).await.map_err(unavailable)?))
    }

    pub(super) async fn name_taken(&self, name: &Name) -> Refusal {
        let mut suggestion = None;
        let numbers = (2..6).chain(std::iter::repeat_with(|| games::Rng::new().u32(10..10_000)).take(3));
        for other in numbers.filter_map(|number| name.numbered(number)) {
            if self.services.store.account_named(&other.key).await == Ok(None) {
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
        let (store, before) = (&self.services.store, self.me().ok());
        if let Some(me) = &before
            && store.has_games(me.player()).await.map_err(unavailable)?
        {
            return Err(ErrorCode::NotAllowed
                .because("you have games here, which linking would lose: link the other way round"));
        }
        self.admission.may_guess()?;
        let link = self.note_guess(self.find_link(code).await)?;
        if store.count_credentials(link.account.id).await.map_err(unavailable)? >= MAX_CREDENTIALS {
            return Err(ErrorCode::Limit.because(format!("a player can have {MAX_CREDENTIALS} tokens and keys")));
        }
        let key = self.state.lock().key.clone().map(Login::key);
        let login = before.as_ref().map(|me| me.login.clone()).or(key).unwrap_or_else(|| Login::token(new_token()));
        let (player, former) = (link.account.id, before.map(|me| me.player()));
        let redeemed = store.redeem(&link, &login.credential, former).await.map_err(unavailable)?;
        let provisional = redeemed.ok_or_else(unknown_link)?;
        let welcome = self.come_back(link.account, login).await?;
        provisional.confirm();

        self.stop_watching(|_| true);
        if let Some(former) = former.filter(|&former| former != player) {
            players::dismiss(&self.services, former, "This player has been linked to another. Connect again.");
            // If this fails, the name is freed with the other unused ones.
            drop(store.delete_players(&[former]));
        }
        Ok(welcome)
    }

    async fn find_link(&self, code: &str) -> Result<DeviceLink, Refusal> {
        let (store, code) = (&self.services.store, Credential::link_code(&code.replace([' ', '-'], "")));
        // An earlier attempt with this code may be about to be undone.
        store.flush().await.map_err(unavailable)?;
        store.link(&code, self.services.now()).await.map_err(unavailable)?.ok_or_else(unknown_link)
    }

    /// The connection is attached before the tables are looked up, so that none that opens meanwhile is missed.
    async fn come_back(&self, account: Account, login: Login) -> Result<Welcome, Refusal> {
        let (store, cluster) = (&self.services.store, self.services.cluster.as_ref());
        let account = self.pace(account, &login).await?;
        let mut stale_states = cluster.map(|_| StaleStateFilter { outbox: &self.outbox, keep_last: false });
        let me = self.attach(account, login)?;
        let muted = self.load_muted(&me).await?;
        let memberships = store.memberships(me.player()).await.map_err(unavailable)?;
        let codes = |kind| memberships.iter().filter(move |it| it.kind == kind).map(|membership| membership.code);
        let mut tables: Vec<_> = codes(JournalKind::Table).collect();
        // A table that has ended on another server may not know it yet.
        let lagging = me.viewer.presence.seats().into_iter().map(|seat| seat.table);
        tables.extend(lagging.filter(|table| !tables.contains(table)).collect::<Vec<_>>());
        let show = |code| self.return_to_table(code, &me.viewer);
        // A table that fails must not keep its player from the others. In a cluster, another server may do better.
        let failures = join_all(tables.into_iter().map(show)).await.into_iter().filter_map(Result::err);
        failures.filter(|it| cluster.is_some() && !it.is_permanent()).try_for_each(Err)?;

        // Either this server's copy of a season reads its new round, or the one that began it sees the player.
        if let Some(cluster) = cluster.filter(|_| codes(JournalKind::Season).next().is_some()) {
            cluster.sync().await;
        }
        let ended = store.take_unseen(me.player()).await.map_err(unavailable)?;
        stale_states.iter_mut().for_each(|filter| filter.keep_last = true);
        drop(stale_states);
        for season in codes(JournalKind::Season) {
            self.app.seasons.open_and_send(
                season,
                Message::ToCurrentActor(SeasonMessage::PresenceChanged, Some(self.outbox.clone())),
            );
        }
        Ok(Welcome { ended, muted, ..self.sign_in(me) })
    }

    /// Slows down a player who keeps reconnecting. An operator may act meanwhile, so the account is then read again.
    async fn pace(&self, account: Account, login: &Login) -> Result<Account, Refusal> {
        let Some(presence) = self.services.people.find(account.id).filter(|_| self.has_rates()) else {
            return Ok(account);
        };
        match timeout(MAX_GREETING_DELAY, presence.greetings.wait()).await {
            Ok(false) => Ok(account),
            Ok(true) | Err(_) => self.recognise(&login.credential, None).await,
        }
    }

    fn attach(&self, account: Account, login: Login) -> Result<Identity, Refusal> {
        if account.banned {
            return Err(ErrorCode::Banned.because("this server's operator has banned you"));
        }
        let viewer = Viewer { presence: self.services.people.of(account.id), outbox: self.outbox.clone() };
        let connections = viewer.presence.attach(account, self.outbox.clone());
        let identity = Identity { viewer, login, app: self.app.clone() };
        if connections > limits::CONNECTIONS {
            return Err(ErrorCode::Limit.because(format!("a player can have {} connections", limits::CONNECTIONS)));
        }
        Ok(identity)
    }

    fn sign_in(&self, me: Identity) -> Welcome {
        let welcome = me.welcome();
        let mut state = self.state.lock();
        state.identity = Some((me.player(), Arc::new(me)));
        state.greeting_deadline.take().inspect(AbortHandle::abort);
        welcome
    }
}

fn unknown_link() -> Refusal {
    ErrorCode::NotFound.because("that link code is unknown, used or expired: ask for a new one")
}

/// Held while a returning player's tables catch up. They show each move that they had missed, and the player may have
/// seen later ones on another server, so only the last state of each is let through, and none if the greeting fails.
struct StaleStateFilter<'a> {
    outbox: &'a Outbox,
    keep_last: bool,
}

impl Drop for StaleStateFilter<'_> {
    fn drop(&mut self) {
        let mut seen = HashSet::new();
        self.outbox
            .retain(|push| if let Push::State(it) = push { self.keep_last && seen.insert(it.table) } else { true });
    }
}
