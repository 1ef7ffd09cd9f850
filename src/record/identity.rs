//! Which version of a bot played. It does not say whose the bot is: two entrants may share one.

use serde::{Deserialize, Serialize};

use super::BotSettings;

/// Two bots are the same version exactly when their identities are equal. The default is the
/// identity of a bot whose files were refused.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Identity {
    pub sha256: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    /// The class, if one was picked by name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub built_in: Option<BuiltIn>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<u32>,
    /// Whether it was a function that ran in the process of a Python program, with no sandbox.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub in_process: bool,
    #[serde(flatten)]
    pub settings: BotSettings,
}

/// The players that have no files.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BuiltIn {
    Awkward,
    Champion,
    Human,
}

impl Identity {
    pub fn of_built_in(built_in: BuiltIn) -> Identity {
        Identity { built_in: Some(built_in), ..Identity::default() }
    }

    /// Whether they differ at most in their settings.
    pub fn has_same_code(&self, other: &Identity) -> bool {
        *self == Identity { settings: self.settings.clone(), ..other.clone() }
    }

    pub fn of_champion(version: u32) -> Identity {
        Identity { version: Some(version), ..Identity::of_built_in(BuiltIn::Champion) }
    }
}
