//! What one bot was given for itself: parameters, and a clock of its own.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

use crate::rules::Rules;

/// The environment variables that a bot is given, by name.
pub type Params = BTreeMap<String, String>;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct BotSettings {
    #[serde(default, skip_serializing_if = "Params::is_empty")]
    pub params: Params,
    /// Its seconds for a game, if they differ from the rules' clock.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clock: Option<f64>,
}

// Neither JSON nor a flag can give a clock that is not a number.
impl Eq for BotSettings {}

impl Hash for BotSettings {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.params, self.clock.map(f64::to_bits)).hash(hasher);
    }
}

impl BotSettings {
    /// The rules as they apply to this bot.
    pub fn rules<'a>(&self, rules: &'a Rules) -> Cow<'a, Rules> {
        self.clock
            .map_or(Cow::Borrowed(rules), |clock| Cow::Owned(Rules { clock, ..rules.clone() }))
    }

    /// Gives a phrase for each setting, such as `DEPTH=3` or `5 s`.
    pub fn phrases(&self) -> impl Iterator<Item = String> {
        let params = self.params.iter().map(|(key, value)| format!("{key}={value}"));
        params.chain(self.clock.map(|clock| format!("{clock} s")))
    }
}
