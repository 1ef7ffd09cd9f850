//! `report`: adds up stored games, and writes the standings to files, a page or a site.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::caller::Caller;
use crate::error::Result;
use crate::report::html::{self, Publication, ReviewBatch};
use crate::report::standings;
use crate::review::{Budget, DEFAULT_STATES, KeptReviews};
use crate::store::files::{start_of, write_whole};
use crate::store::inputs::Inputs;
use crate::store::outputs::{check_reports, resolved};
use crate::store::site::{self, Draft};
use crate::store::{
    GAMES_FILE, GRADING_FILE, MARKS_FILE, OVERRIDES_FILE, PLAN_FILE, expand_gradings,
    files_of_games, reviews,
};
use crate::text::{counted, one_line};
use crate::tournament::{self, Archive, NamesFile, PublicNames, Results, Standing};

const DEFAULT_TITLE: &str = "Sylver Coinage standings";
/// Up to this many games, each gets the default search. More games share that budget, but
/// the move that lost each game still gets the default search.
const GAMES_SEARCHED_IN_FULL: u64 = 200;
const FEWEST_STATES: u64 = 10_000;

pub struct Options {
    pub csv: Option<PathBuf>,
    pub markdown: Option<PathBuf>,
    pub html: Option<PathBuf>,
    pub site: Option<PathBuf>,
    pub names: Option<PathBuf>,
    pub title: Option<String>,
    pub logs: bool,
    pub review: bool,
    pub states: Option<u64>,
}

/// `show` gets the standings before the files are written, since a site can take long.
pub fn run(
    folders: &[PathBuf],
    options: Options,
    caller: Caller,
    show: impl FnOnce(&Results) -> Result<()>,
) -> Result<()> {
    let inputs = folders.iter().fold(Inputs::default(), |inputs, it| inputs.with_those_of(it));
    let names = options.read_names()?;
    options.check_inputs_survive(&inputs.with(&options.names), &[])?;
    let settings =
        folders.iter().flat_map(|it| [GRADING_FILE, OVERRIDES_FILE].map(|name| it.join(name)));
    let folders = &expand_gradings(folders);
    let marks = folders.iter().map(|folder| folder.join(MARKS_FILE));
    options.check_outputs(folders, settings.chain(marks).filter(|it| it.exists()).collect())?;
    options.publish(folders, names.as_ref(), caller, show)
}

/// Plays a tournament, and then does as `run` does with its folder.
pub fn run_tournament(
    mut tournament: tournament::Options,
    options: Options,
    caller: Caller,
    show: impl FnOnce(&Results) -> Result<()>,
) -> Result<()> {
    let folders = [tournament.out.clone()];
    tournament.play.reports.extend(options.files().chain(&options.site).cloned());
    // No bot's copy may take the file of names along.
    tournament.play.reports.extend(options.names.clone());
    let (names, inputs) = (options.read_names()?, tournament.inputs().with(&options.names));
    let private = inputs.bots.iter().chain(&tournament.play.seed_file);
    options.refuse_to_publish(private)?;
    options.check_inputs_survive(&inputs.with_those_of(&tournament.out), &folders)?;
    options.check_outputs(&folders, Vec::new())?;
    tournament::run(tournament, caller, |people| {
        PublicNames::new(people, names.as_ref()).map(drop)
    })?;
    options.publish(&folders, names.as_ref(), caller, show)
}

impl Options {
    fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.csv, &self.markdown, &self.html].into_iter().flatten()
    }

    /// Without `--names`, it refuses to put real names in place of those that a page was given.
    fn read_names(&self) -> Result<Option<NamesFile>> {
        if let Some(file) = &self.names {
            if self.site.as_ref().is_some_and(|site| resolved(file).starts_with(resolved(site))) {
                refuse!(
                    "{} would be published with the site, and it shows who is behind each published name. Move it out of the site's folder",
                    file.display()
                );
            }
            return NamesFile::read(file).map(Some);
        }
        let has_given_names = |page: &PathBuf| {
            String::from_utf8_lossy(&start_of(page, 4096)).contains(html::SIGN_OF_GIVEN_NAMES)
        };
        let front_page = self.site.iter().map(|site| site.join("index.html"));
        match front_page.chain(self.html.clone()).find(has_given_names) {
            Some(page) => Err(input_error!(
                "{} was published with --names, and would now show the entrants' own names. Pass --names FILE again. If you do want their own names, delete that page first",
                page.display()
            )),
            None => Ok(None),
        }
    }

    /// `stored` are folders or files of games, and `inputs` are other files that must survive.
    fn check_outputs(&self, stored: &[PathBuf], inputs: Vec<PathBuf>) -> Result<()> {
        let files = |path: &PathBuf| match path.is_file() {
            true => vec![path.clone(), path.with_file_name(PLAN_FILE), reviews::file_beside(path)],
            false => {
                let reviews = reviews::file_beside(&path.join(GAMES_FILE));
                files_of_games(path).into_iter().chain([reviews]).collect()
            }
        };
        let taken: Vec<PathBuf> = stored.iter().flat_map(files).chain(inputs).collect();
        let Some(site) = &self.site else { return check_reports(self.files(), &taken) };
        self.refuse_to_publish(stored.iter())?;
        check_reports(self.files(), &[taken, site::paths_in(site).collect()].concat())?;
        site::check(site)
    }

    fn check_inputs_survive(&self, inputs: &Inputs, folders: &[PathBuf]) -> Result<()> {
        inputs.check(self.files().chain(&self.site).chain(folders))?;
        let mut replaced = self.site.iter().flat_map(|site| site::paths_in(site));
        match replaced.find_map(|path| inputs.find_inside(&path)) {
            Some(input) => Err(input_error!(
                "the site would replace {}. Give --site a separate folder",
                input.display()
            )),
            None => Ok(()),
        }
    }

    fn refuse_to_publish<'a>(&self, mut private: impl Iterator<Item = &'a PathBuf>) -> Result<()> {
        let site = self.site.as_deref().map(resolved);
        match site.and_then(|site| private.find(|path| resolved(path).starts_with(&site))) {
            Some(path) => Err(input_error!(
                "{} would be published with the site. It contains the seed or a bot's code, so it must stay private. Give --site a separate folder",
                path.display()
            )),
            None => Ok(()),
        }
    }

    fn publish(
        &self,
        folders: &[PathBuf],
        names: Option<&NamesFile>,
        caller: Caller,
        show: impl FnOnce(&Results) -> Result<()>,
    ) -> Result<()> {
        let archive = &Archive::open(folders, caller.cancel)?;
        let mut results = archive.results(|read| caller.progress(read, None, "games read"))?;
        let names = &PublicNames::new(archive.people(&results), names)?;
        results.add_public_names(names);
        let results = &results;
        tell_of_those_left_out(results, names, caller);
        show(results)?;
        self.csv.iter().try_for_each(|path| write_whole(path, standings::as_csv(results)))?;
        self.markdown
            .iter()
            .try_for_each(|path| write_whole(path, standings::as_markdown(results)))?;

        let review = self.review.then(|| reviews_of(archive, self.states, caller)).transpose()?;
        let (title, review) = (self.title.as_deref().unwrap_or(DEFAULT_TITLE), review.as_deref());
        let publication =
            Publication { archive, results, names, title, logs: self.logs, review, caller };
        self.html.iter().try_for_each(|path| write_whole(path, html::one_page(&publication)?))?;
        let Some(site) = &self.site else { return Ok(()) };
        let draft = Draft::begin(site)?;
        html::write_site(&publication, &draft)?;
        draft.publish()?;
        let more =
            if self.review { "" } else { " Add --review to show the move that lost each game." };
        caller.status(format!("The site begins at {}.{more}", site.join("index.html").display()));
        Ok(())
    }
}

/// Writes a site under the bots' own names, with the move that lost each game. The games are
/// reviewed now, unless `stored_reviews` has their reviews already.
pub fn write_reviewed_site(
    archive: &Archive,
    results: &Results,
    title: &str,
    stored_reviews: Option<&ReviewBatch>,
    site: &Path,
    caller: Caller,
) -> Result<()> {
    let new_reviews = stored_reviews.is_none().then(|| reviews_of(archive, None, caller));
    let new_reviews = new_reviews.transpose()?;
    let (names, review) = (
        &PublicNames::unchanged(archive.people(results)),
        stored_reviews.or(new_reviews.as_deref()),
    );
    let draft = Draft::begin(site)?;
    html::write_site(
        &Publication { archive, results, names, title, logs: false, review, caller },
        &draft,
    )?;
    draft.publish()
}

/// `states` is the budget for every move, if the user has set one.
fn reviews_of<'a>(
    archive: &Archive,
    states: Option<u64>,
    caller: Caller<'a>,
) -> Result<Box<ReviewBatch<'a>>> {
    let kept = RefCell::new(KeptReviews::open(&archive.files(), caller)?);
    Ok(Box::new(move |records, games, reviewed| {
        let share = DEFAULT_STATES * GAMES_SEARCHED_IN_FULL / games.max(1);
        let other_moves = share.clamp(FEWEST_STATES, DEFAULT_STATES);
        let shared = Budget { losing_move: DEFAULT_STATES, other_moves };
        kept.borrow_mut().review(records, states.map_or(shared, Budget::for_every_move), reviewed)
    }))
}

fn tell_of_those_left_out(results: &Results, names: &PublicNames, caller: Caller) {
    let is_left_out =
        |it: &&Standing| names.of(results.stored_name(it)).is_some_and(|name| name.is_left_out);
    let left_out = results.standings.iter().filter(is_left_out).collect_vec();
    if let [first, ..] = left_out[..] {
        caller.warn(format!(
            "--names has no name for {}, so each is published under a number such as \"{}\". Add a row for: {}",
            counted(left_out.len(), "bot"),
            first.public_name(),
            one_line(&left_out.iter().map(|it| &it.bot).join(", "), 500)
        ));
    }
}
