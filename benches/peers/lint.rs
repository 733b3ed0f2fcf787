//! The cost of `lint`.

use crate::Section;

pub(super) const SECTIONS: &[(&str, &str, Section)] = &[];
