//! Chooses the modules that a template imports for a bot, so that its games need not import them.
//!
//! A bot gets only modules that it would import anyway. So it plays the same, and has the same
//! memory left, whether its process is forked or started afresh.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::error::Result;
use crate::submission::{Bundle, Import};
use crate::text::one_line;

const MOST_MODULES: usize = 100;
const LONGEST_NAME: usize = 200;

/// A template has wider rights than a bot, so a bot's source can choose only from these two lists.
/// Importing them leaves nothing that depends on the process, its folder or its parameters.
const STANDARD: &str = "__future__ abc argparse array ast base64 binascii bisect builtins bz2 \
    calendar cmath collections collections.abc concurrent concurrent.futures contextlib copy csv \
    ctypes dataclasses datetime decimal enum fnmatch fractions functools gc glob graphlib gzip \
    hashlib heapq importlib inspect io itertools json logging lzma marshal math multiprocessing \
    numbers operator os os.path pathlib pickle platform pprint queue random re secrets shelve \
    shutil signal sqlite3 statistics string struct subprocess sys tempfile textwrap threading time \
    timeit traceback types typing unittest uuid warnings weakref zipfile zlib \
    numericalSemigroupLite sylver_rules sylver_harness.notebook";
/// Each of these has been run in forks. A template still checks that its version is safe to fork.
const LIBRARIES: &str = "gmpy2 joblib mpmath networkx numpy numpy.linalg numpy.random numpy.typing \
    pandas scipy scipy.linalg scipy.optimize scipy.signal scipy.sparse scipy.special scipy.stats \
    sklearn sklearn.cluster sklearn.ensemble sklearn.linear_model sklearn.metrics \
    sklearn.model_selection sklearn.neighbors sklearn.neural_network sklearn.pipeline \
    sklearn.preprocessing sklearn.svm sklearn.tree sortedcontainers sympy sympy.ntheory torch \
    torch.nn torch.nn.functional torch.optim torch.utils torch.utils.data typing_extensions";

/// What `--preload` asks for.
#[derive(Debug, Clone, PartialEq)]
pub enum Preload {
    /// Start every process afresh.
    None,
    /// Preload these modules too, beside those that are known to survive a fork.
    Also(BTreeSet<String>),
}

impl Default for Preload {
    fn default() -> Preload {
        Preload::Also(BTreeSet::new())
    }
}

impl Preload {
    pub fn of_names(names: BTreeSet<String>) -> Result<Preload, String> {
        match names.iter().any(|name| name.eq_ignore_ascii_case("none")) {
            false => Ok(Preload::Also(names)),
            true if names.len() == 1 => Ok(Preload::None),
            true => Err("none cannot be combined with modules. Give one or the other".into()),
        }
    }
}

pub fn check_names(names: &BTreeSet<String>) -> Result<()> {
    if names.len() > MOST_MODULES || names.iter().any(|it| it.len() > LONGEST_NAME) {
        refuse!(
            "--preload takes at most {MOST_MODULES} modules, each with a name of at most {LONGEST_NAME} bytes"
        );
    }
    // A stored game may be a stranger's, and importing a `__main__` runs a program.
    let is_word = |word: &str| {
        !["", "__main__"].contains(&word)
            && word.chars().all(|it| it.is_alphanumeric() || it == '_')
    };
    if let Some(name) = names.iter().find(|name| !name.split('.').all(is_word)) {
        refuse!(
            "--preload {} is not a library's name. Write modules as `import` does, with commas between them: numpy,scipy.stats",
            one_line(name, LONGEST_NAME)
        );
    }
    Ok(())
}

pub fn is_standard(module: &str) -> bool {
    STANDARD.split(' ').contains(&module)
}

/// Gives the modules to preload for this bot. `named` are those of `--preload`.
pub fn modules_for(bundle: &Bundle, named: &BTreeSet<String>) -> Vec<String> {
    let mut modules = known_among(bundle.leading_imports(), named);
    modules.extend(bundle.layout.notebook.then(|| "sylver_harness.notebook".into()));
    if !named.is_empty() {
        // A named module may be imported later too, unless the bot could change its settings first.
        let used = bundle.files.imported_names();
        let uses = |module: &str| used.iter().any(|it| packages_of(it).contains(&module));
        if !uses("os.environ") && !uses("os.putenv") {
            modules.extend(named.iter().filter(|module| uses(module)).cloned());
        }
    }
    // Bots share a template if their lists are equal. Only the order of libraries could matter.
    let (standard, others): (Vec<_>, Vec<_>) = modules.into_iter().partition(|it| is_standard(it));
    standard.into_iter().sorted().chain(others).unique().collect()
}

/// The list ends at the first module that is not known, since that could do anything.
fn known_among(imports: Vec<Import>, named: &BTreeSet<String>) -> Vec<String> {
    let is_known = |module: &str| {
        is_standard(module) || LIBRARIES.split(' ').contains(&module) || named.contains(module)
    };
    let mut modules = Vec::new();
    for Import { module, members } in imports {
        modules.extend(packages_of(&module).filter(|it| is_known(it)).map(String::from));
        if !is_known(&module) {
            break;
        }
        let submodules = members.iter().map(|member| format!("{module}.{member}"));
        modules.extend(submodules.filter(|it| is_known(it)));
    }
    modules
}

/// Gives `a`, `a.b` and `a.b.c` for `a.b.c`.
fn packages_of(module: &str) -> impl Iterator<Item = &str> {
    module.match_indices('.').map(|(at, _)| &module[..at]).chain([module])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sandbox::Scratch;

    fn modules(source: &str, named: &[&str]) -> String {
        let scratch = Scratch::new().unwrap();
        let bundle = Bundle::of_source(&scratch, "bot", source.as_bytes()).unwrap();
        modules_for(&bundle, &named.iter().map(ToString::to_string).collect()).join(" ")
    }

    #[test]
    fn a_bot_gets_the_known_modules_that_it_imports_first() {
        let source = "import torch, random\nfrom scipy import stats, pi\nimport math, random";
        assert_eq!(modules(source, &[]), "math random torch scipy scipy.stats");
        assert_eq!(modules("import numpy.f2py.__main__, random", &[]), "numpy");
        assert_eq!(modules("import os\nos.environ['A'] = '1'\nimport numpy", &[]), "os");
        assert_eq!(modules("import other, numpy", &[]), "");
    }

    #[test]
    fn a_named_module_goes_only_to_bots_that_import_it() {
        let named = ["other", "unused"];
        assert_eq!(modules("import other, numpy", &named), "other numpy");
        assert_eq!(modules("def f():\n    import other.part", &named), "other");
        assert_eq!(modules("import os\nos.environ['A'] = '1'\nimport other", &named), "os");
    }
}
