//! The server behind `plyground serve`. It keeps no games: each request carries its own.

mod api;
mod assets;
mod error;
mod guard;
mod workers;

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::middleware::from_fn_with_state;

use crate::jobs::Games;
use crate::{Error, Result};
use workers::WorkerPool;

/// Three times the longest move list: a game of 2048 that reaches the largest tile.
const MAX_BODY_BYTES: usize = 1 << 20;
/// The limit on concurrent requests that need no search. They have their own pool, so searches never delay them.
const MAX_LOOKUPS: usize = 64;
/// A solver recurses with a position in each frame, to the end of the longest game.
const STACK_BYTES: usize = 64 << 20;

/// What requests share.
struct AppState {
    games: Games,
    runs: PathBuf,
    /// For each of the computer's moves.
    threads: usize,
    searches: WorkerPool,
    lookups: WorkerPool,
}

/// A server that has its port, and has not begun to answer.
pub(crate) struct Server {
    listener: TcpListener,
    address: SocketAddr,
}

impl Server {
    /// Port 0 stands for any free one.
    ///
    /// # Errors
    /// If the port is taken or forbidden, or the address is not this machine's.
    pub fn bind(address: SocketAddr) -> Result<Self> {
        let refused = |cause: std::io::Error| match cause.kind() {
            ErrorKind::AddrInUse => Error::input(format!(
                "port {} is in use, perhaps by another `plyground serve`; choose another with --port, or --port 0 for \
                 any free one",
                address.port()
            )),
            _ => Error::input(format!("cannot listen on {address}: {cause}; choose another --host or --port")),
        };
        let listener = TcpListener::bind(address).map_err(refused)?;
        Ok(Self { address: listener.local_addr().map_err(refused)?, listener })
    }

    /// Where a browser on this machine finds the page.
    pub fn url(&self) -> String {
        let host = match self.address.ip() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
            host => host,
        };
        format!("http://{}/", SocketAddr::new(host, self.address.port()))
    }

    /// Answers until the process ends, with at most `searches` searches at once, each on `threads` threads.
    pub fn run(self, games: Games, runs: PathBuf, searches: usize, threads: usize) -> Result<()> {
        let (searches, lookups) = (WorkerPool::new("searches", searches), WorkerPool::new("requests", MAX_LOOKUPS));
        let router = api::routes()
            .fallback(assets::serve)
            .with_state(Arc::new(AppState { games, runs, threads, searches, lookups }))
            .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
            .layer(from_fn_with_state(self.address.ip(), guard::guard));
        let serve = || {
            self.listener.set_nonblocking(true)?;
            // All work runs on blocking threads, so one thread is enough for the connections.
            let runtime =
                tokio::runtime::Builder::new_current_thread().enable_all().thread_stack_size(STACK_BYTES).build()?;
            runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(self.listener)?, router).await })
        };
        serve().map_err(|cause| Error::failed(format!("the server stopped: {cause}")))
    }
}
