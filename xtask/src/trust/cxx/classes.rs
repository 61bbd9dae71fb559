//! Random class hierarchies, with code that prints where everything is and what each call reaches.

use super::{Program, Random};

const CLASSES: usize = 10;
const MOST_SUBOBJECTS: usize = 16;
/// Virtual functions are `f0` and so on. This many return nothing, and the rest their own class.
const PLAIN_FUNCTIONS: usize = 4;
const FUNCTIONS: usize = 6;
const SCALARS: [&str; 7] = ["char", "char", "short", "int", "long", "double", "long double"];
const BIT_FIELDS: [(&str, usize); 4] = [("char", 8), ("short", 16), ("int", 32), ("long", 64)];

#[derive(Default)]
struct Class {
    /// With whether each is virtual.
    bases: Vec<(usize, bool)>,
    functions: Vec<usize>,
    has_virtual_destructor: bool,
    holds_classes: bool,
}

struct Subobject {
    class: usize,
    is_virtual: bool,
    /// Itself and its bases.
    within: Vec<usize>,
}

struct Hierarchy(Vec<Class>);

impl Hierarchy {
    fn subobjects(&self, class: usize) -> Vec<Subobject> {
        let mut all = Vec::new();
        self.add_subobject(class, false, &mut all);
        all
    }

    fn add_subobject(&self, class: usize, is_virtual: bool, all: &mut Vec<Subobject>) -> usize {
        if let Some(shared) =
            all.iter().position(|other| is_virtual && other.is_virtual && other.class == class)
        {
            return shared;
        }
        let index = all.len();
        all.push(Subobject { class, is_virtual, within: vec![index] });
        for &(base, is_virtual) in &self.0[class].bases {
            let base = self.add_subobject(base, is_virtual, all);
            let within = all[base].within.clone();
            all[index].within.extend(within);
        }
        index
    }

    fn count(&self, class: usize, base: usize) -> usize {
        self.subobjects(class).iter().filter(|subobject| subobject.class == base).count()
    }

    fn any_base(&self, class: usize, test: impl Fn(&Class) -> bool) -> bool {
        self.subobjects(class).iter().any(|subobject| test(&self.0[subobject.class]))
    }

    fn is_polymorphic(&self, class: usize) -> bool {
        self.any_base(class, |base| base.has_virtual_destructor || !base.functions.is_empty())
    }

    /// Whether each function has one final overrider, and a result that converts to those it overrides.
    fn is_valid(&self, class: usize) -> bool {
        let all = self.subobjects(class);
        let is_sound = |function: usize| {
            let declarers: Vec<usize> =
                (0..all.len()).filter(|&at| self.0[all[at].class].functions.contains(&function)).collect();
            let has_final_overrider = |inner: &usize| {
                let around: Vec<_> =
                    declarers.iter().filter(|&&outer| all[outer].within.contains(inner)).collect();
                around.iter().any(|&&last| around.iter().all(|other| all[last].within.contains(other)))
            };
            let is_covariant = function >= PLAIN_FUNCTIONS && declarers.first() == Some(&0);
            declarers.iter().all(has_final_overrider)
                && !(is_covariant && declarers.iter().any(|&at| self.count(class, all[at].class) > 1))
        };
        all.len() <= MOST_SUBOBJECTS && (0..FUNCTIONS).all(is_sound)
    }

    fn add_class(&mut self, random: &mut Random) {
        let number = self.0.len();
        let base_count = if number < 3 { 0 } else { random.pick(&[0, 1, 1, 2, 2, 2, 3, 3]) };
        loop {
            let mut class = Class::default();
            for _ in 0..base_count {
                let base = random.below(number);
                if class.bases.iter().all(|&(other, _)| other != base) {
                    class.bases.push((base, random.percent(45)));
                }
            }
            if random.percent(60) {
                class.functions = (0..FUNCTIONS).filter(|_| random.percent(30)).collect();
                class.has_virtual_destructor = random.percent(30);
            }
            self.0.push(class);
            if self.is_valid(number) {
                return;
            }
            self.0.pop();
        }
    }

    /// A member's declaration, and the statement that prints its place.
    fn field(&mut self, random: &mut Random, class: usize, name: &str) -> (String, String) {
        let align = if random.percent(8) {
            format!("__attribute__((aligned({})))", 2 << random.below(5))
        } else {
            String::new()
        };
        let length = if random.percent(25) { format!("[{}]", 1 + random.below(3)) } else { String::new() };
        let ((bits, size), inner) = (random.pick(&BIT_FIELDS), random.below(class + 1));
        let declaration = match random.below(10) {
            0 => return (format!("{bits} : {};", random.below(2) * random.below(size)), String::new()),
            1 | 2 => {
                return (
                    format!("unsigned {bits} {name} : {};", 1 + random.below(size)),
                    format!("BITS({name});"),
                );
            }
            3..6 if inner < class && !self.any_base(inner, |base| base.holds_classes) => {
                self.0[class].holds_classes = true;
                let overlap =
                    if random.percent(30) && length.is_empty() { "[[no_unique_address]] " } else { "" };
                format!("{overlap}C{inner} {name}{length};")
            }
            _ => format!("{} {name}{length} {align};", random.pick(&SCALARS)),
        };
        (declaration, format!("place(\"{name}\", &p->{name});"))
    }

    /// Statements that reach one of the class's bases through a handler, or through a pointer to a member.
    fn reach_base(&self, random: &mut Random, class: usize) -> String {
        let base = random.pick(&self.subobjects(class).iter().map(|it| it.class).collect::<Vec<_>>());
        let is_fixed = self.0[class].bases.contains(&(base, false)) && self.count(class, base) == 1;
        match self.0[base].functions.first() {
            Some(&function) if is_fixed && function < PLAIN_FUNCTIONS => {
                format!("  void (C{class}::*method)() = &C{base}::f{function};\n  (p->*method)();\n")
            }
            _ if random.percent(30) => {
                format!(
                    "  try {{ throw p; }} catch (C{base} *base) {{ place(\"caught\", base); }} catch (...) {{}}\n"
                )
            }
            _ => String::new(),
        }
    }

    fn write_class(&mut self, random: &mut Random, number: usize, program: &mut Program) {
        let (name, mut members, mut probe) = (format!("C{number}"), String::new(), String::new());
        for index in 0..if random.percent(50) { 0 } else { 1 + random.below(3) } {
            let (declaration, print) = self.field(random, number, &format!("m{number}_{index}"));
            members += &format!("  {declaration}\n");
            probe += &format!("  {print}\n");
        }
        let class = &self.0[number];
        let mut method = |random: &mut Random, before: &str, result: &str, declarator: &str, body: &str| {
            let body = format!("{{ place(\"{name}::{declarator}\", this); {body} }}");
            if random.percent(30) {
                return members += &format!("  {before}{result}{declarator} {body}\n");
            }
            members += &format!("  {before}{result}{declarator};\n");
            program.halves[random.below(2)] += &format!("{result}{name}::{declarator} {body}\n");
        };
        let self_probe = format!("{}::probe(this);", random.pick(&super::HALVES));
        if random.percent(50) {
            method(random, "", "", &format!("{name}()"), &self_probe);
        }
        for &function in &class.functions {
            if function < PLAIN_FUNCTIONS {
                method(random, "virtual ", "void ", &format!("f{function}()"), "");
                probe += &format!("  p->f{function}();\n");
            } else {
                method(random, "virtual ", &format!("{name} *"), &format!("f{function}()"), "return this;");
                probe += &format!("  place(\"result\", p->f{function}());\n");
            }
        }
        if class.has_virtual_destructor || random.percent(15) {
            method(
                random,
                if class.has_virtual_destructor { "virtual " } else { "" },
                "",
                &format!("~{name}()"),
                &self_probe,
            );
        }
        if self.is_polymorphic(number) {
            probe += "  puts(typeid(*p).name());\n  place(\"whole\", dynamic_cast<void *>(p));\n";
            for other in [(); 2]
                .map(|()| random.below(CLASSES))
                .into_iter()
                .filter(|&other| self.count(number, other) == 0)
            {
                probe += &format!("  place(\"as C{other}\", dynamic_cast<C{other} *>(p));\n");
            }
        }
        for (base, _) in class.bases.iter().filter(|&&(base, _)| self.count(number, base) == 1) {
            probe += &format!("  probe(static_cast<C{base} *>(p));\n");
        }
        probe += &self.reach_base(random, number);
        let base = |&(base, is_virtual): &(usize, bool)| {
            format!("{}C{base}", if is_virtual { "virtual " } else { "" })
        };
        let bases = class.bases.iter().map(base).collect::<Vec<_>>().join(", ");
        let colon = if bases.is_empty() { "" } else { " : " };
        let (pragma, attribute) = match random.below(30) {
            0 => (format!("push, {}", 1 << random.below(4)), String::new()),
            1 => ("push".into(), "__attribute__((packed)) ".into()),
            2..4 => ("push".into(), format!("__attribute__((aligned({}))) ", 2 << random.below(5))),
            _ => ("push".into(), String::new()),
        };
        program.declarations += &format!(
            "DECLARE({name})\n#pragma pack({pragma})\nstruct {attribute}{name}{colon}{bases} {{\n{members}}};\n#pragma pack(pop)\n"
        );
        program.in_both += &format!("void probe({name} *p) {{\n  place(\"{name}\", p);\n{probe}}}\n");

        let can_delete = |&base: &usize| {
            self.count(number, base) == 1 && self.any_base(base, |base| base.has_virtual_destructor)
        };
        let handles: Vec<usize> = (0..=number).filter(can_delete).collect();
        let end = if handles.is_empty() {
            format!("p->~{name}()")
        } else {
            format!("delete static_cast<C{} *>(p)", random.pick(&handles))
        };
        program.run += &format!("  {{ BUILD({name}); {end}; }}\n");
    }
}

pub(super) fn generate(random: &mut Random, program: &mut Program) {
    let mut hierarchy = Hierarchy(Vec::new());
    (0..CLASSES).for_each(|_| hierarchy.add_class(random));
    (0..CLASSES).for_each(|number| hierarchy.write_class(random, number, program));
}
