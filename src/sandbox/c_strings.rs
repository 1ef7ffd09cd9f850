//! A null-terminated array of C strings, built before a fork.

use std::ffi::{CString, OsString};
use std::io;
use std::os::unix::ffi::OsStringExt;

pub(super) struct CStrings {
    _strings: Vec<CString>,
    /// They are held as integers, because the closure that carries them must be `Send`.
    addresses: Vec<usize>,
}

impl CStrings {
    pub(super) fn new(items: impl Iterator<Item = OsString>) -> io::Result<CStrings> {
        let strings =
            items.map(|item| CString::new(item.into_vec())).collect::<Result<Vec<_>, _>>()?;
        let addresses = strings.iter().map(|string| string.as_ptr() as usize).chain([0]).collect();
        Ok(CStrings { _strings: strings, addresses })
    }

    pub(super) fn first(&self) -> *const libc::c_char {
        self.addresses[0] as _
    }

    pub(super) fn as_ptr(&self) -> *const *const libc::c_char {
        self.addresses.as_ptr().cast()
    }
}
