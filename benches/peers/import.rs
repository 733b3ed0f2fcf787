//! The cost of `import`.

use crate::Section;

pub(super) const SECTIONS: &[(&str, &str, Section)] = &[];
