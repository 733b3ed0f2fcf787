//! The cost of `diff`.

use crate::Section;

pub(super) const SECTIONS: &[(&str, &str, Section)] = &[];
