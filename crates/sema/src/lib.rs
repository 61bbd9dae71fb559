//! The checker: names, types, overloads, templates, constants, layout, and the rules of CUDA and
//! OpenCL C. It knows nothing of code generation.
//!
//! Nothing walks down a file. Each fact about an entity is a pure query that runs when it is asked
//! for, so a header item that nobody names is never parsed, and an edit redoes only what read it.
//!
//! | module | answers |
//! | --- | --- |
//! | `checker` | the state that one query works in |
//! | `limits` | when instantiation has gone too far |
//! | `items` | which items there are, and their syntax |
//! | `names` | what a name refers to |
//! | `types`, `decls` | what a written type and a declaration mean |
//! | `classes` | what is virtual, and what the vtables and `type_info` objects hold |
//! | `templates` | arguments, deduction and specialization |
//! | `expr`, `init`, `stmt` | checked bodies |
//! | `lint` | warnings about finished bodies |
//! | `eval` | constants |
//! | `unit` | a unit's diagnostics, and what its output holds |
//! | `display` | types and names as messages write them |
//! | `debug` | what only a debugger is told |
//! | `editor` | what a word means and what could be written, for the language server |
//! | `model` | the results, as plain data |

mod checker;
mod classes;
pub mod debug;
mod decls;
mod display;
pub mod editor;
mod eval;
mod expr;
mod init;
mod items;
mod limits;
mod lint;

mod model;
mod names;
mod stmt;
mod templates;
mod types;
mod unit;

pub use decls::{
    abi_tags, align_of, function_info, initial_value, is_in_constant_bank, is_managed, is_noexcept,
    is_texture_reference, layout, namespace_abi_tags, naming, passes_by_address, shares_body, size_of,
    variable_info,
};
pub use display::function_name;
pub use expr::block_layouts;
pub use items::{definition_site, line, location, position, syntax_text, user_items};

pub use model::*;
pub use stmt::body;
pub use templates::pointed_field;
pub use types::arithmetic;
pub use unit::{
    MAX_ERRORS, check_item, diagnostics, exported_function, layouts_text, needs_thread_start, program,
};
