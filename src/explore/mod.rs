//! Serves one page on which patterns are drawn, and answers its questions about an archive of games.

mod archive;
mod question;
mod server;

pub(crate) use archive::Archive;
pub(crate) use server::Server;
