//! Typed calls: a request together with the type of its reply.

use protocol::{
    Answer, Challenge, Code, Create, CreateSeason, ErrorCode, Frame, GameInfo, Hello, History, Leaderboard, Lobby,
    Online, Profile, RatingPoint, Record, Refusal, Reply, Request, RoundChoice, Season, SeasonListing, ServerInfo,
    SheetFormat, SmolStr, Welcome,
};

use crate::Link;

#[derive(Clone)]
pub struct Call<T> {
    pub request: Request,
    extract: fn(Reply) -> Option<T>,
}

impl<T> Call<T> {
    pub async fn send(&self, link: &dyn Link) -> Result<T, Refusal> {
        self.decode(link.ask(self.request.clone()).await)
    }

    /// A reply of another kind is a refusal too.
    pub fn decode(&self, answer: Answer) -> Result<T, Refusal> {
        let unexpected = "the server's answer was not understood: it may need a newer parlor";
        (self.extract)(answer.map_err(explain_unknown_request)?).ok_or_else(|| ErrorCode::Unknown.because(unexpected))
    }
}

/// The first release answers a newer request with the list of those that it knows.
fn explain_unknown_request(refusal: Refusal) -> Refusal {
    match refusal.code {
        ErrorCode::BadRequest if refusal.message.starts_with("unknown variant") => {
            refusal.code.because("this server's parlor is too old for that")
        }
        _ => refusal,
    }
}

/// A request whose reply is not needed.
impl From<Request> for Call<()> {
    fn from(request: Request) -> Call<()> {
        Call { request, extract: |_| Some(()) }
    }
}

macro_rules! calls {
    ($($name:ident($($argument:ident: $type:ty),*) -> $output:ty { $request:expr, $reply:pat => $value:expr })*) => {
        $(pub fn $name($($argument: $type),*) -> Call<$output> {
            Call { request: $request, extract: |reply| if let $reply = reply { Some($value) } else { None } }
        })*
    };
}

calls! {
    hello(hello: Hello) -> Welcome { Request::Hello(hello), Reply::Welcome(welcome) => *welcome }
    redeem(code: SmolStr) -> Welcome { Request::Redeem { code }, Reply::Welcome(welcome) => *welcome }
    link_code() -> (SmolStr, u32) { Request::Link, Reply::LinkCode { code, seconds } => (code, seconds) }
    server() -> ServerInfo { Request::Server, Reply::Server(server) => *server }
    games() -> Vec<GameInfo> { Request::Games, Reply::Games { games } => games }
    tables(offset: usize) -> Lobby { Request::Tables { offset }, Reply::Tables(lobby) => lobby }
    create(create: Create) -> Code { Request::Create(create), Reply::Table { table } => table }
    online(offset: usize) -> Online { Request::Online { offset }, Reply::Online(page) => page }
    challenge(challenge: Challenge) -> Code { Request::Challenge(challenge), Reply::Table { table } => table }
    quick(game: SmolStr) -> Code { Request::Quick { game }, Reply::Table { table } => table }
    history(table: Code) -> History { Request::History { table: table.into() }, Reply::History(history) => history }
    rematch(table: Code) -> Code { Request::Rematch { table: table.into() }, Reply::Table { table } => table }
    hint(table: Code) -> SmolStr { Request::Hint { table: table.into() }, Reply::Hint { name } => name }
    record(table: Code) -> Record { Request::Record { table: table.into() }, Reply::Record { record } => *record }
    replay(table: Code) -> (Record, Vec<Frame>) {
        Request::Replay { table: table.into() }, Reply::Replay { record, frames } => (*record, frames)
    }
    leaderboard(game: SmolStr, offset: usize) -> Leaderboard {
        Request::Leaderboard { game, offset }, Reply::Leaderboard(page) => *page
    }
    profile(name: Option<SmolStr>, before: Option<i64>) -> Profile {
        Request::Profile { name, before }, Reply::Profile(profile) => *profile
    }
    rating_history(name: Option<SmolStr>, game: SmolStr) -> Vec<RatingPoint> {
        Request::RatingHistory { name, game }, Reply::RatingHistory { points } => points
    }
    seasons() -> Vec<SeasonListing> { Request::Seasons, Reply::Seasons { seasons } => seasons }
    create_season(create: CreateSeason) -> Code { Request::CreateSeason(create), Reply::NewSeason { season } => season }
    season(season: Code, follow: bool, round: Option<RoundChoice>) -> Season {
        Request::Season { season: season.into(), follow, round }, Reply::Season(season) => with_round_count(*season)
    }
    export_season(season: Code, format: SheetFormat) -> String {
        Request::ExportSeason { season: season.into(), format }, Reply::Sheet { sheet } => sheet
    }
}

/// The first release sends no count, and every round whichever was asked for. So find a round by its number.
fn with_round_count(season: Season) -> Season {
    Season { round_count: season.round_count.max(season.rounds.len()), ..season }
}
