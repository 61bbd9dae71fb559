//! The text of `--emit=layouts`.

use kernc_hir::{ClassKey, DeclKind};
use kernc_source::{Db, Side, Unit};

use crate::checker::Checker;
use crate::decls::{first_declaration, layout};
use crate::expr::invoke_name;
use crate::items::{is_system, item_namespace, user_items};
use crate::model::*;

/// Each record that the user's files define outside functions and templates, and each block literal.
pub fn layouts_text(db: &dyn Db, unit: Unit) -> String {
    let mut text = String::new();
    for &item in user_items(db, unit).iter().filter(|&&item| !is_system(db, item, ())) {
        let mut cx = Checker::new(db, item.head(), item_namespace(db, item).into());
        let roots = &cx.tree.roots;
        records(&mut cx, roots, &mut text);
        roots.iter().for_each(|&decl| blocks(db, Entity::new(cx.scope, cx.source, decl), &mut text));
    }
    text
}

fn blocks(db: &dyn Db, declaration: Entity, text: &mut String) {
    let owner = match declaration.decl(db).kind {
        _ if !declaration.dialect().is_opencl_2() => return,
        DeclKind::Value { definition: Some(_), .. } => Function::from(first_declaration(db, declaration)),
        DeclKind::Value { init: Some(_), .. } => {
            Function::intern(FunctionData::Initializer(first_declaration(db, declaration).into()))
        }
        _ => return,
    };
    text.extend((0..).map_while(|index| block_text(db, owner, index)));
}

/// `None` if `owner` has fewer block literals.
pub(crate) fn block_text(db: &dyn Db, owner: Function, index: u32) -> Option<String> {
    let layout = crate::block_layouts(db, owner).get(index as usize)?;
    let name = invoke_name(db, owner, index);
    let mut text =
        format!("block {name} size {} align {}\n  0 <size>\n  4 <align>\n", layout.size, layout.align);
    for &Capture { local, offset, .. } in &layout.captures {
        let name = crate::body(db, owner, Side::Device)[local].name;
        text += &format!("  {offset} {}\n", name.map_or("", |name| name.as_str()));
    }
    Some(text)
}

fn records(cx: &mut Checker<'_>, decls: &[kernc_hir::DeclId], text: &mut String) {
    for &id in decls {
        let decl = &cx.tree[id];
        let DeclKind::Class { key, body: Some(body), .. } = &decl.kind else { continue };
        let Some(class) =
            decl.templates.iter().all(Vec::is_empty).then(|| cx.tag_type(id).as_class()).flatten()
        else {
            continue;
        };
        *text += &record_text(cx.db, class, *key);
        cx.elsewhere(cx.source, Scope::of_class(class), |cx| records(cx, &body.members, text));
    }
}

pub(crate) fn record_text(db: &dyn Db, class: Entity, key: ClassKey) -> String {
    let layout = layout(db, class);
    let key = key.keyword();
    let mut text = format!("{key} {} size {} align {}\n", class.display(db), layout.size, layout.align);
    if layout.is_dynamic {
        text += "  0 <vtable>\n";
    }
    for (base, offset) in &layout.bases {
        text += &format!("  {offset} <base {}>\n", base.display(db));
    }
    for field in &layout.fields {
        let bits = field
            .bits
            .map(|bits| format!(" bits {}..{}", bits.start, bits.start + bits.width))
            .unwrap_or_default();
        text +=
            &format!("  {} {}{bits}\n", field.offset, field.name.map_or("<anonymous>", |name| name.as_str()));
    }
    for (base, offset) in &layout.virtual_bases {
        text += &format!("  {offset} <virtual base {}>\n", base.display(db));
    }
    text
}
