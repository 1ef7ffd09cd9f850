//! The commands that make a link or a code. They work whether or not the contest is being served.

use std::path::Path;

use serde::Serialize;

use super::denial::Denial;
use super::events::Event;
use super::ledger::Ledger;
use super::settings::Settings;
use super::tokens::{self, Hash};
use super::{ADDRESS_FILE, USUAL_ADDRESS, organiser};
use crate::error::Result;
use crate::store::files::start_of;

/// The token follows a # in the address, so a browser sends it to no server and no proxy logs it.
#[derive(Serialize)]
pub struct Link {
    pub name: String,
    pub token: String,
    pub url: String,
}

fn address(folder: &Path, settings: &Settings) -> String {
    let last = String::from_utf8(start_of(&folder.join(ADDRESS_FILE), 200)).ok();
    let last = last.filter(|address| address.starts_with("http"));
    settings.url.clone().or(last).unwrap_or(format!("http://{USUAL_ADDRESS}/"))
}

/// With `again`, an entrant who is there already gets a new link, and the old one stops working.
pub fn invite(folder: &Path, name: &str, again: bool) -> Result<Link> {
    let (settings, ledger) = (Settings::read(folder)?, &mut Ledger::open(folder)?);
    if let Some(other) = organiser::namesake(ledger.facts(), name).filter(|_| !again) {
        refuse!(
            "there is already an entrant called {}. For another person, choose another name. To replace that entrant's link, add --again",
            ledger.facts().accounts[other].name
        );
    }
    let invited = match again {
        true => organiser::invite_again(ledger, name),
        false => organiser::admit(ledger, &settings, name, |_, _| Ok(())),
    };
    let (name, token) = invited.map_err(Denial::into_error)?;
    Ok(Link { name, url: format!("{}#token={token}", address(folder, &settings)), token })
}

/// Any earlier link to the organiser's page stops working.
pub fn new_organiser_link(folder: &Path) -> Result<Link> {
    let (settings, token) = (Settings::read(folder)?, tokens::new_token()?);
    Ledger::open(folder)?.add(Event::OrganiserInvited { token: Hash::of_token(&token) })?;
    let url = format!("{}#organiser={token}", address(folder, &settings));
    Ok(Link { name: "organiser".into(), token, url })
}

/// Any earlier code stops working.
pub fn new_join_code(folder: &Path) -> Result<String> {
    Settings::read(folder)?;
    organiser::new_join_code(&mut Ledger::open(folder)?)
}
