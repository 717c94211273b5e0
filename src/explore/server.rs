//! The HTTP server. It listens on loopback only, and answers only its own page.

use std::io::{self, BufWriter, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::{Path, Query, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use serde_json::Value;
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;

use super::archive::Archive;
use super::question::Question;
use crate::error::{Error, ErrorKind, Result};
use crate::input::Cancel;
use crate::output::plots::page::{BOARD_SCRIPT, embedded};

/// The question about a whole 52x52 board takes about 9 kB. No request has a body.
const MAX_REQUEST_BYTES: usize = 32 << 10;
/// Each search takes all cores, so more would only wait.
const MAX_SEARCHES: usize = 8;

const HEADERS: [(header::HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:; connect-src 'self'; \
         form-action 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::CACHE_CONTROL, "no-store"),
];

pub(crate) struct Server {
    listener: TcpListener,
    port: u16,
}

impl Server {
    /// Port 0 stands for any that is free.
    pub fn bind(port: u16) -> Result<Server> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .map_err(|error| Error::from(error).in_file(format!("port {port}")))?;
        Ok(Server { port: listener.local_addr()?.port(), listener })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Serves until the process ends.
    pub fn serve(self, archive: Archive) -> Result<()> {
        let (overview, style, script) =
            (embedded(&archive.overview()), include_str!("page.css"), include_str!("page.js"));
        let page = Html(format!(
            include_str!("page.html"),
            style = style,
            overview = overview,
            board = BOARD_SCRIPT,
            script = script
        ));
        let routes = Router::new()
            .route("/", get(|| async { page }))
            .route("/matches", get(matches))
            .route("/matches.sgf", get(download))
            .route("/games/{case}", get(game))
            .layer(middleware::from_fn_with_state(self.port, guard))
            .with_state(Arc::new(archive));
        let runtime =
            tokio::runtime::Builder::new_current_thread().max_blocking_threads(MAX_SEARCHES).enable_all().build()?;
        self.listener.set_nonblocking(true)?;
        Ok(runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(self.listener)?, routes).await })?)
    }
}

/// Refuses what another site may have sent, also under a name that it has pointed at this machine.
async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    let (headers, uri) = (request.headers(), request.uri());
    let is_own = |value: &[u8], scheme: &str| {
        let own = ["127.0.0.1", "localhost"].map(|host| format!("{scheme}{host}:{port}"));
        own.iter()
            .flat_map(|own| [&**own, own.strip_suffix(":80").unwrap_or(own)])
            .any(|own| own.as_bytes().eq_ignore_ascii_case(value))
    };
    let all_own = |name, scheme| headers.get_all(name).iter().all(|value| is_own(value.as_bytes(), scheme));
    // A link from elsewhere may lead to the page, but no other site may ask a question.
    let is_from_elsewhere =
        headers.get("sec-fetch-site").is_some_and(|site| site != "same-origin" && site != "none") && uri.path() != "/";
    let is_foreign = !headers.contains_key(header::HOST)
        || !all_own(header::HOST, "")
        || !all_own(header::ORIGIN, "http://")
        || uri.authority().is_some_and(|host| !is_own(host.as_str().as_bytes(), ""));
    let bytes =
        uri.to_string().len() + headers.iter().map(|(name, value)| name.as_str().len() + value.len()).sum::<usize>();
    let has_body = headers.contains_key(header::TRANSFER_ENCODING)
        || headers.get(header::CONTENT_LENGTH).is_some_and(|len| len != "0");
    let mut response = if is_foreign || is_from_elsewhere {
        (StatusCode::FORBIDDEN, "this server answers only its own page").into_response()
    } else if bytes > MAX_REQUEST_BYTES || has_body {
        (StatusCode::PAYLOAD_TOO_LARGE, "a request has no body, and at most 32 KiB").into_response()
    } else {
        next.run(request).await
    };
    response.headers_mut().extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

/// The page drops the connection of its last question when it asks another, and so drops this.
struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.request();
    }
}

fn refusal(error: &Error) -> Response {
    let status =
        if error.kind() == ErrorKind::Io { StatusCode::INTERNAL_SERVER_ERROR } else { StatusCode::BAD_REQUEST };
    (status, error.to_string()).into_response()
}

async fn answer(work: impl FnOnce(&Cancel) -> Result<Value> + Send + 'static) -> Response {
    let waiting = CancelOnDrop(Cancel::default());
    let cancel = waiting.0.clone();
    match tokio::task::spawn_blocking(move || work(&cancel)).await {
        Ok(Ok(json)) => ([(header::CONTENT_TYPE, "application/json")], json.to_string()).into_response(),
        Ok(Err(error)) => refusal(&error),
        Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}

async fn matches(State(archive): State<Arc<Archive>>, Query(question): Query<Question>) -> Response {
    answer(move |cancel| archive.answer(&question, cancel)).await
}

async fn game(State(archive): State<Arc<Archive>>, Path(case): Path<u64>) -> Response {
    answer(move |cancel| archive.game(case, cancel)).await
}

/// The body of a response, which fails once the browser has gone.
struct Chunks(mpsc::Sender<io::Result<Vec<u8>>>);

impl Write for Chunks {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.blocking_send(Ok(bytes.into())).map(|()| bytes.len()).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

async fn download(State(archive): State<Arc<Archive>>, Query(question): Query<Question>) -> Response {
    if let Err(error) = question.pattern().and(question.filter()) {
        return refusal(&error);
    }
    let (sender, receiver) = mpsc::channel(4);
    tokio::task::spawn_blocking(move || {
        let mut out = BufWriter::with_capacity(64 << 10, Chunks(sender.clone()));
        // An error breaks the download off, so that the browser does not keep a part for the whole.
        if let Err(error) = archive.write_sgf(&question, &Cancel::default(), &mut out).and_then(|()| Ok(out.flush()?)) {
            _ = sender.blocking_send(Err(io::Error::other(error)));
        }
    });
    let headers = [
        (header::CONTENT_TYPE, "application/x-go-sgf"),
        (header::CONTENT_DISPOSITION, "attachment; filename=\"matches.sgf\""),
    ];
    (headers, Body::from_stream(ReceiverStream::new(receiver))).into_response()
}
