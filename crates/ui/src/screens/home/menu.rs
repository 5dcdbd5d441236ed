//! What can be started from the home screen.

use client::call;
use protocol::Refusal;
use ratatui::text::{Line, Span};

use crate::games::find;
use crate::screens::challenge::ChallengeForm;
use crate::screens::choice::{ChoiceDialog, quit_warning};
use crate::screens::leaderboard::LeaderboardScreen;
use crate::screens::new_table::{NewTableForm, default_table};
use crate::screens::online::OnlineScreen;
use crate::screens::profile::ProfileScreen;
use crate::screens::prompt::{PromptDialog, PromptKind};
use crate::screens::seasons::SeasonListScreen;
use crate::screens::{AppContext, ComponentScreen, Transition};
use crate::shell::Theme;
use crate::words::{SeatNames, duration, linking_removes, rules_in_short, safe};

#[derive(Clone, Copy)]
pub enum MenuItem {
    /// Against the computer, at once. It holds the game's place in the context's list.
    Play(usize),
    Custom,
    Friends,
    Quick,
    Online,
    Join,
    Life,
    Seasons,
    Leaderboard,
    Profile,
    Rename,
    Devices,
    Quit,
}

pub fn items(cx: &AppContext) -> Vec<MenuItem> {
    use MenuItem::*;
    let rest = [Custom, Friends, Quick, Online, Join, Life, Seasons, Leaderboard, Profile, Rename, Devices, Quit];
    (0..cx.model.games.len()).map(Play).chain(rest).collect()
}

impl MenuItem {
    fn key_and_label(self, cx: &AppContext) -> (char, String) {
        let (key, label) = match self {
            MenuItem::Play(index) => {
                let game = &cx.model.games[index].game;
                return (find(game).spec().menu_key, cx.title(game));
            }
            MenuItem::Life => ('l', "Conway's Life"),
            MenuItem::Custom => ('c', "Pick level and rules"),
            MenuItem::Friends => ('n', "New table for friends"),
            MenuItem::Quick => ('a', "Quick game"),
            MenuItem::Online => ('o', "Who is here"),
            MenuItem::Join => ('j', "Join by code"),
            MenuItem::Seasons => ('s', "Seasons"),
            MenuItem::Leaderboard => ('b', "Leaderboard"),
            MenuItem::Profile => ('p', "Profile and replays"),
            MenuItem::Rename => ('r', "Change your name"),
            MenuItem::Devices => ('d', "Link a device"),
            MenuItem::Quit => ('q', "Quit"),
        };
        (key, label.into())
    }

    pub fn key(self, cx: &AppContext) -> char {
        self.key_and_label(cx).0
    }

    pub fn line(self, cx: &AppContext, theme: Theme) -> Line<'static> {
        let (key, label) = self.key_and_label(cx);
        let label = if matches!(self, MenuItem::Play(_) | MenuItem::Life) {
            Span::styled(label, theme.notable().bold())
        } else {
            label.into()
        };
        Line::from(vec![Span::styled(format!("{key} "), theme.key()), label])
    }

    pub fn about(self, cx: &AppContext) -> String {
        let text = match self {
            MenuItem::Play(index) => {
                let (game, create) = (&cx.model.games[index], default_table(cx, &cx.model.games[index], true));
                let rules = rules_in_short(&create.options, game).map(|rules| format!(", with {rules}"));
                return format!("Play now against {}{}.", SeatNames::listed(&create.bots), rules.unwrap_or_default());
            }
            MenuItem::Life => "Watch gliders, guns and soups, or draw your own.",
            MenuItem::Custom => "Against the computer, at your level and rules.",
            MenuItem::Friends => "Open a table, and get the link to send them.",
            MenuItem::Quick => "Play whoever else wants a game now.",
            MenuItem::Online => "See who is online, and challenge them.",
            MenuItem::Join => "Go to a table or a season by its code.",
            MenuItem::Seasons => "Leagues with fixtures and a table.",
            MenuItem::Leaderboard => "The best players here.",
            MenuItem::Profile => "Your rating, and your past games move by move.",
            MenuItem::Rename => "Your games and your rating stay yours.",
            MenuItem::Devices => "Be the same player on another device.",
            MenuItem::Quit => "Unfinished games are kept.",
        };
        text.into()
    }

    pub async fn choose(self, cx: &mut AppContext) -> Result<Transition, Refusal> {
        Ok(match self {
            MenuItem::Play(index) => {
                Transition::Table(cx.call(call::create(default_table(cx, &cx.model.games[index], true))).await?)
            }
            MenuItem::Life => Transition::open(ComponentScreen(Box::new(cx.environment.life()))),
            MenuItem::Custom => Transition::open(NewTableForm::new(cx, &cx.model.games[0], true)),
            MenuItem::Friends => Transition::open(NewTableForm::new(cx, &cx.model.games[0], false)),
            MenuItem::Quick => Transition::open(ChallengeForm::quick(cx)),
            MenuItem::Online => Transition::open(OnlineScreen::load(cx, 0).await?),
            MenuItem::Join => Transition::open(PromptDialog::new(PromptKind::Join, "")),
            MenuItem::Seasons => Transition::open(SeasonListScreen::load(cx).await?),
            MenuItem::Leaderboard => {
                Transition::open(LeaderboardScreen::load(cx, cx.model.games[0].game.clone(), 0).await?)
            }
            MenuItem::Profile => Transition::open(ProfileScreen::load(cx, cx.model.name.clone()).await?),
            MenuItem::Rename => Transition::open(PromptDialog::new(PromptKind::Rename, &safe(&cx.model.name))),
            MenuItem::Devices => Transition::open(devices(cx).await?),
            MenuItem::Quit => quit_warning(cx).map_or(Transition::Quit, Transition::open),
        })
    }
}

async fn devices(cx: &mut AppContext) -> Result<ChoiceDialog, Refusal> {
    let (code, seconds) = cx.call(call::link_code()).await?;
    let text = format!(
        "To be {} on another device, enter this link code there:\n\n    {}\n\nIt works once, within {}. Show it to nobody else.",
        safe(&cx.model.name),
        safe(&code),
        duration(seconds.into())
    );
    let enter = Transition::Replace(Box::new(PromptDialog::new(PromptKind::Redeem, "")));
    let warning = ChoiceDialog::new("Replace this player?", linking_removes(&cx.model.name));
    let warn = Transition::Replace(Box::new(warning.option('y', "Go on to the code", None, enter)));
    Ok(ChoiceDialog::new("Link a device", text).option('e', "Enter the code from my other device", None, warn))
}
