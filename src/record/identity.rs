//! Which version of a bot played. It says nothing of whose it is: two entrants may share one.

use serde::{Deserialize, Serialize};

/// The default is that of a bot whose files could not be taken.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    /// Of its files.
    pub sha256: Option<String>,
    /// The file with `nextMove`. The first release stored none, nor a class.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    /// Where one was picked by name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub built_in: Option<BuiltIn>,
    /// Of a built-in that has had several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<ChampionVersion>,
    /// Of the files that the first release would have taken, where those are others.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old_sha256: Option<String>,
}

/// The players that have no files.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BuiltIn {
    Awkward,
    Champion,
    Human,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChampionVersion(pub u32);

impl ChampionVersion {
    /// The first release's, which is now `@veteran`.
    pub const FIRST: ChampionVersion = ChampionVersion(1);
    pub const CURRENT: ChampionVersion = ChampionVersion(2);
}

impl Identity {
    pub fn of_champion(version: ChampionVersion) -> Identity {
        Identity { version: Some(version), ..Identity::of_built_in(BuiltIn::Champion) }
    }

    pub fn is_veteran(&self) -> bool {
        self.version == Some(ChampionVersion::FIRST)
    }

    pub fn of_built_in(built_in: BuiltIn) -> Identity {
        Identity { built_in: Some(built_in), ..Identity::default() }
    }

    /// Whether it holds a hash at most, as all did that the first release stored.
    pub fn is_partial(&self) -> bool {
        self.entry.is_none() && self.built_in.is_none()
    }

    /// What the first release would have stored. A champion that it lacked equals nothing there.
    pub fn first_release_sha256(&self) -> Option<&str> {
        let newer = self.version.filter(|_| !self.is_veteran()).map(|_| "a newer champion");
        self.old_sha256.as_deref().or(self.sha256.as_deref()).or(newer)
    }

    /// Without what only serves to compare it with a partial one.
    pub fn essentials(&self) -> Identity {
        Identity { old_sha256: None, ..self.clone() }
    }

    /// A partial identity is compared by the first release's rule, and matches any class.
    pub fn is_same_as(&self, other: &Identity) -> bool {
        if self.is_partial() || other.is_partial() {
            return self.first_release_sha256() == other.first_release_sha256();
        }
        (&self.sha256, &self.entry, &self.class, self.built_in, self.version)
            == (&other.sha256, &other.entry, &other.class, other.built_in, other.version)
    }
}
