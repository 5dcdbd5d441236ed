//! The values of `--format`, for the commands that write only these two.

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Table,
    Json,
}
