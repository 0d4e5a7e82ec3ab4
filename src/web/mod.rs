//! The server behind `plyground serve`. It keeps no games: each request carries its own.

mod api;
mod assets;
mod guard;
mod refusal;
mod workers;

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::middleware::from_fn_with_state;

use crate::jobs::Games;
use crate::{Error, Result};
use workers::Workers;

/// The longest game, 26 heaps of 255 matches taken one by one, fits three times over.
const LARGEST_BODY: usize = 64 << 10;
/// Requests at once that need no search. They have workers of their own, so never wait for one.
const MOST_LOOKUPS: usize = 64;
/// A solver recurses with a position in each frame, to the end of the longest game.
const STACK_BYTES: usize = 64 << 20;

/// What requests share.
struct Site {
    games: Games,
    runs: PathBuf,
    searches: Workers,
    lookups: Workers,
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

    /// Answers until the process ends, with at most `searches` searches at once.
    pub fn run(self, games: Games, runs: PathBuf, searches: usize) -> Result<()> {
        let (searches, lookups) = (Workers::new("searches", searches), Workers::new("requests", MOST_LOOKUPS));
        let app = api::routes()
            .fallback(assets::serve)
            .with_state(Arc::new(Site { games, runs, searches, lookups }))
            .layer(DefaultBodyLimit::max(LARGEST_BODY))
            .layer(from_fn_with_state(self.address.ip(), guard::guard));
        let serve = || {
            self.listener.set_nonblocking(true)?;
            // All work runs on blocking threads, so one thread is enough for the connections.
            let runtime =
                tokio::runtime::Builder::new_current_thread().enable_all().thread_stack_size(STACK_BYTES).build()?;
            runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(self.listener)?, app).await })
        };
        serve().map_err(|cause| Error::failed(format!("the server stopped: {cause}")))
    }
}
