//! The cost of `layers`.

use crate::Section;

pub(super) const SECTIONS: &[(&str, &str, Section)] = &[];
