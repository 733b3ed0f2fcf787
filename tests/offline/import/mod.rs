//! `import`, as a command and as a mode of the function.

mod comments;
mod environments;
mod function;
mod left_alone;
mod live;
pub(crate) mod meaning;
mod mutation;
mod run;
mod shapes;
