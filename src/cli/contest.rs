//! `contest`: serves an open contest, makes its links, and publishes it.

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use serde_json::json;

use super::options::JobFlags;
use super::{Exit, console};
use crate::caller::Caller;
use crate::contest::{self, Link, Options, USUAL_ADDRESS};
use crate::error::Result;
use crate::text::printable;

/// Host a contest to which entrants upload their bots in a browser
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("task").conflicts_with_all(["listen", "jobs", "nice", "new_rules"]), after_help = "\
Examples:
  sylver-judge new cup --kit contest
  sylver-judge contest cup
  sylver-judge contest cup --organiser
  sylver-judge contest cup --invite 'Team 1'
  sylver-judge contest cup --site public")]
pub struct Args {
    /// The folder with contest.toml. Everything that the contest stores goes there
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The address to listen on; port 0 picks a free port
    #[arg(long, value_name = "ADDRESS:PORT", default_value = USUAL_ADDRESS, value_parser = address)]
    listen: SocketAddr,
    #[command(flatten)]
    jobs: JobFlags,
    /// The nice value of the games, from 0 to 19; a higher one leaves more CPU time for other work. Lower it on a busy machine
    #[arg(long, value_name = "N", default_value_t = 11, value_parser = clap::value_parser!(u8).range(0..=19))]
    nice: u8,
    /// Accept a change to [rules] after games have been played, and start the ratings again
    #[arg(long)]
    new_rules: bool,
    /// Print a new link to the organiser's page, and exit. The old link stops working
    #[arg(long, group = "task")]
    organiser: bool,
    /// Print the link for a new entrant, and exit
    #[arg(long, value_name = "NAME", group = "task", allow_hyphen_values = true)]
    invite: Option<String>,
    /// With --invite, give an existing entrant a new link
    #[arg(long, requires = "invite")]
    again: bool,
    /// Print a new code with which anybody can join, and exit. The old code stops working
    #[arg(long, group = "task")]
    join_code: bool,
    /// Write the ladder and the final as a static site, and exit
    #[arg(long, value_name = "FOLDER", group = "task")]
    site: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long, conflicts_with = "site")]
    json: bool,
}

fn address(typed: &str) -> Result<SocketAddr, String> {
    let found = typed.to_socket_addrs().ok().and_then(|found| found.min());
    found.ok_or(format!("write an address and a port, such as {USUAL_ADDRESS}"))
}

pub fn run(args: Args, caller: Caller) -> Result<Exit> {
    let Args { folder, listen, jobs: JobFlags { jobs }, nice, new_rules, json, .. } = args;
    let show = |link: Link, advice: &str| {
        caller.status(advice);
        console::show(json, &link, || format!("{}\n", link.url))
    };
    if let Some(name) = &args.invite {
        let advice =
            "Send this link to that entrant alone. It is not stored, so it cannot be shown again.";
        show(contest::invite(&folder, name, args.again)?, advice)?;
    } else if args.organiser {
        let advice =
            "Open this link, and keep it to yourself. Any earlier one has stopped working.";
        show(contest::new_organiser_link(&folder)?, advice)?;
    } else if args.join_code {
        let code = contest::new_join_code(&folder)?;
        console::show(json, &json!({"code": code}), || format!("{code}\n"))?;
    } else if let Some(site) = &args.site {
        let front_page = contest::write_site(&folder, site, caller)?;
        console::print(&printable(&format!("The site begins at {}.\n", front_page.display())))?;
    } else {
        let on_ready = |url: &str| console::show(json, &json!({"url": url}), || format!("{url}\n"));
        contest::run(Options { folder, listen, jobs, nice, new_rules }, caller, on_ready)?;
    }
    Ok(Exit::Success)
}
