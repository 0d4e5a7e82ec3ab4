//! `plyground serve`

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use super::Context;
use super::output::log;
use crate::web::Server;
use crate::{Error, Result};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The port; 0 takes any free one
    #[arg(long, default_value_t = 8642)]
    port: u16,
    /// The IP address to listen on; 0.0.0.0 lets in anyone who can reach this machine
    #[arg(long, value_name = "IP", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// The folder of runs to list and to play against
    #[arg(long, value_name = "DIR", default_value = "runs")]
    runs: PathBuf,
    /// The most searches at once [default: one for each core, and at least 2]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    searches: Option<u8>,
    /// The threads for each of the computer's moves
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = super::threads())]
    threads: usize,
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    if args.runs.is_file() {
        return Err(Error::input(format!("{} is a file; give --runs the folder that holds runs", args.runs.display())));
    }
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let server = Server::bind(SocketAddr::new(args.host, args.port))?;
    context.show(&serde_json::json!({ "url": server.url() }), |_| server.url())?;
    if !args.host.is_loopback() {
        log("warning: there is no password, so anyone who can reach this address can play and read the runs");
    }
    log("Open that address in a browser. Ctrl-C stops the server.");
    server.run(context.games.clone(), args.runs, args.searches.map_or(cores.max(2), usize::from), args.threads)
}
