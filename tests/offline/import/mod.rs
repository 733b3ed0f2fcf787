//! `import`, as a command and as a mode of the function.

mod comments;
mod function;
mod left_alone;
mod live;
mod meaning;
mod mutation;
mod run;
mod shapes;
